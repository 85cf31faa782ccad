# shellcheck shell=bash
# trace, and record's pipe: lines as they happen, whatever standard output does.

# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly HIT_LINE='perf_bpf_probe:hit: '

test_it_prints_what_script_prints() {
	needs uprobes clang perf
	local options
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	for options in '' '--json --max-stack 3' '--ns --fields=+pid,-cpu'; do
		# shellcheck disable=SC2086
		expect_status 3 perf-bpf trace $options -g -e hit.o -o both.data "$CALLS" -t 2 -k 1 -x 3 700
		expect_match '^\[ perf bpf trace: perf_bpf_probe:hit: 400 samples kept, 0 lost' err
		expect_samples perf_bpf_probe:hit 400 both.data
		expect_match outer out
		# shellcheck disable=SC2086
		perf-bpf script $options -i both.data >script.txt
		# A CPU that stalls within a sample delivers it too late for either to sort, but not alike.
		if grep -q 'out of order' err; then
			sort -o out out
			sort -o script.txt script.txt
		fi
		cmp out script.txt
	done
}

test_it_writes_nothing_but_the_lines() {
	needs uprobes clang
	object hit.o "$ON_HIT" 1
	mkdir empty
	expect_status 0 env -C empty perf-bpf trace -e ../hit.o sh -c "echo own words; $CALLS 5"
	expect_equal lines "$(grep -c "$HIT_LINE" out) $(wc -l <out)" '5 5'
	expect_match '^own words$' err
	expect_equal files "$(ls -A empty)" ''
	[[ ! -e $HOME/.debug ]]
}

# The workload stays until the line has been seen. Its last records are those of a child, not samples.
test_a_lone_sample_is_not_held_back() {
	needs uprobes clang
	local reader work=(sh -c "$CALLS 1; $CALLS -s seen 0")
	object hit.o "$ON_HIT" 1
	for reader in trace pipe; do
		: >out
		if [[ $reader == trace ]]; then
			perf-bpf trace -e hit.o "${work[@]}" >out 2>err &
		else
			perf-bpf record -z -o - -e hit.o "${work[@]}" 2>err | perf-bpf script >out &
		fi
		eventually 60 has_lines 1 "$HIT_LINE" out
		eventually 60 test -e seen
		rm seen
		expect_exit $! 0
	done
}

test_a_running_process_until_a_signal() {
	needs uprobes clang
	object hit.o "$ON_HIT" 1
	start_calls -s finished 50
	: >err
	perf-bpf trace --fields comm,event,ip,sym -e hit.o -p "$target" >out 2>err &
	recorder=$!
	eventually 60 grep -q Tracing err
	rm go
	eventually 60 test -e finished
	kill -INT "$recorder"
	expect_exit "$recorder" 130
	expect_equal lines "$(grep -cE "calls +$HIT_LINE +[0-9a-f]+ hit$" out)" 50
	rm finished
	expect_exit "$target" 0
}

# The printer is the worker's child. Its system call's first argument is 1.
waits_for_stdout() {
	local worker printer
	worker=$(worker_pid)
	read -r printer _ <"/proc/$worker/task/$worker/children" || true
	[[ $(cut -d ' ' -f 2 "/proc/$printer/syscall") == 0x1 ]]
}

# Only after its last round does the worker poll as few as three fds.
has_drained() {
	[[ $(cut -d ' ' -f 3 "/proc/$(worker_pid)/syscall") == 0x3 ]]
}

# stalled_trace ARG...: its first line finds the pipe full, which it stays for 6000 samples of 8 KiB.
stalled_trace() {
	mkfifo lines
	exec 8<>lines
	dd if=/dev/zero of=lines oflag=nonblock 2>/dev/null || true
	perf-bpf trace --call-graph dwarf -m 64M --fields event -e hit.o "$@" \
		sh -c "$CALLS 1; $CALLS -w go 5999; touch finished" >lines 2>err 8<&- &
	recorder=$!
	eventually 100 test -e go
	eventually 60 waits_for_stdout
	rm go
	eventually 100 test -e finished
	eventually 100 has_drained
	exec 7<lines 8<&-
	tr -d '\0' <&7 >out
	expect_exit "$recorder" 0
	rm finished lines
	printed=$(grep -c "$HIT_LINE" out)
	gaps=$(awk '/samples? lost here$/ { n += $3 } END { print n + 0 }' err)
	((printed > 2000 && gaps > 0))
	expect_equal 'printed and lost' $((printed + gaps)) 6000
	expect_match "warning: $gaps samples came faster than they could be printed" err
}

test_slow_output_does_not_hold_up_the_target() {
	needs uprobes clang perf
	local printed gaps
	object hit.o "$ON_HIT" 1
	stalled_trace
	expect_match "hit: $printed samples kept, $gaps lost" err
	stalled_trace -z -o all.data
	expect_match 'hit: 6000 samples kept, 0 lost' err
	expect_samples perf_bpf_probe:hit 6000 all.data
}

test_closed_output_spares_the_command() {
	needs uprobes clang perf
	object hit.o "exec=$CALLS;spared=hit" 1
	mkfifo lines
	perf-bpf trace -e hit.o "$CALLS" -s finished -x 7 3 >lines 2>err &
	head -n 1 lines >out
	eventually 60 grep -q 'standard output was closed.*the command runs on' err
	eventually 60 no_probe_named spared
	eventually 60 test -e finished
	rm finished
	expect_exit $! 7

	perf-bpf trace -o perf.data -e hit.o sh -c "$CALLS 1; $CALLS -w go 9" >lines 2>err &
	head -n 1 lines >out
	eventually 60 test -e go
	rm go
	expect_exit $! 0
	expect_match 'standard output was closed' err
	expect_samples perf_bpf_probe:spared 10

	perf-bpf trace -e hit.o sh -c "$CALLS -s finished 1; touch survived" >/dev/full 2>err &
	eventually 60 grep -q 'cannot write to standard output: No space' err
	eventually 60 test -e finished
	rm finished
	expect_exit $! 1
	test -e survived
}

test_a_killed_command_leaves_no_printer() {
	needs uprobes clang
	object hit.o "exec=$CALLS;stuck=hit" 1
	mkfifo lines
	exec 8<>lines
	perf-bpf trace -e hit.o "$CALLS" -s finished 5000 >lines 2>err &
	eventually 60 test -e finished
	kill -KILL $!
	eventually 60 grep -q 'the last samples were not printed' err
	eventually 60 no_probe_named stuck
	rm finished
}

test_bad_command_lines() {
	needs root
	expect_error 'no event given' perf-bpf trace true
	expect_error '-z needs -o' perf-bpf trace -z -e cpu-clock true
	expect_error '-o cannot be standard output' perf-bpf trace -o - -e cpu-clock true
	expect_error '"comm" is not a positive' perf-bpf trace -F comm -e cpu-clock true
	expect_match 'hint: .*--fields' err
	expect_error 'the samples of cpu-clock have no addr' \
		perf-bpf trace --fields +addr -o perf.data -e cpu-clock touch ran
	[[ ! -e ran && ! -e perf.data ]]
}
