# shellcheck shell=bash
# The commands that Documentation/moving-over.md sets beside bpftrace's one-liners.
# shellcheck source=tests/page-lib.sh
. "$TOP/tests/page-lib.sh"
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# Reads 1000 bytes and writes them, 70 times.
readonly DD='dd if=/dev/zero of=/dev/null bs=1000 count=70 status=none'

# expect_lines COUNT REGEX: in the file "out".
expect_lines() {
	(($(grep -cE -- "$2" out) == $1)) || fail "wanted $1 lines that match '$2':"$'\n'"$(head -n 40 out)"
}

guest_list() {
	in_guest moving-over 'List probes' ''
	expect_lines 1 '^syscalls:sys_enter_openat  .*const char \*filename'
}

guest_opened_files() {
	in_guest moving-over 'Files that are opened' "$DD"
	expect_lines 1 '^ +dd .* path="/dev/zero"$'
}

guest_started_programs() {
	in_guest moving-over 'Programs that are started' "$DD; $DD"
	expect_lines 2 ' filename=.*/dd '
}

guest_member_of_an_argument() {
	in_guest moving-over "A member of a kernel function's argument" "$DD"
	expect_lines 1 '^ +dd .* name="zero"$'
}

guest_result_of_a_function() {
	in_guest moving-over 'The result of a function in a program' "bash --norc -i <<<'exit 0' &>/dev/null"
	expect_lines 1 ' line="exit 0"$'
}

guest_events_each_second() {
	in_guest moving-over 'Events each second' "$DD; sleep 1; $DD"
	(($(grep -c '^# after' out) > 1))
	expect_equal 'execs of bash, dd, sleep and dd' "$(awk '/process_exec$/ { n += $1 } END { print n }' out)" 4
}

# The shell, the loader and perf-bpf itself make some calls too.
guest_many_functions() {
	in_guest moving-over 'Calls of many kernel functions' "$DD"
	expect_lines 2 '^ +([7-9][0-9]|[0-9]{3,}) +vfs_(read|write)$'
}

guest_durations() {
	in_guest moving-over 'How long a kernel function takes' "$DD"
	expect_lines 1 '^ +([7-9][0-9]|[0-9]{3,}) +perf_bpf_probe:vfs_read\b'
	expect_equal 'calls in the histogram' "$(awk '$3 == "-" { n += $6 } END { print n }' out)" \
		"$(awk '/ perf_bpf_probe:vfs_read/ { print $1; exit }' out)"
}

guest_profile() {
	in_guest moving-over 'A CPU profile' 'dd if=/dev/zero of=/dev/null bs=1M count=200 status=none'
}
check_profile() {
	run_command 3
	expect_match '>read_zero \(' cpu.svg
}

guest_bytes_read() {
	in_guest moving-over 'Bytes read, by process' "LC_ALL=C $DD"
}
check_bytes_read() {
	run_command 3
	expect_match '^ +[0-9.]+%  dd *$' 3.out
	run_command 4
	# One more read is the loader's, of libc's ELF header.
	grep -A 1 'sys_exit_read  dd$' 4.out >out
	expect_lines 1 'ret: count 71, .* p50 1000, p99 1000, max 1000$'
}

# count_system_calls HEADING: the program "counted" makes 700 calls more than the program "baseline".
count_system_calls() {
	cp "$(command -v dd)" /run/counted
	cp /run/counted /run/baseline
	in_guest moving-over "$1" "/run/counted ${DD#dd} count=420; /run/baseline ${DD#dd}"
}

guest_system_calls() {
	count_system_calls 'System calls, by process'
}
check_system_calls() {
	run_command 3
	expect_equal 'more calls' "$(awk '{ n[$3] = $2 } END { print n["counted"] - n["baseline"] }' 3.out)" 700
}

before_system_calls_in_c() {
	# shellcheck disable=SC2016
	sed -n '/^\/\* syscalls\.c /,/^```$/ { /^```$/!p }' "$TOP/Documentation/moving-over.md" |
		compile_bpf syscalls.o -I "$TOP/include"
}
guest_system_calls_in_c() {
	count_system_calls 'Where you need C'
	expect_equal 'more calls' "$(awk '{ n[$1] = $2 } END { print n["counted"] - n["baseline"] }' out)" 700
}
