# shellcheck shell=bash
# Bad input gets one message, and harms no earlier recording.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

earlier_recordings() {
	echo newer >perf.data
	echo older >perf.data.old
}

expect_untouched() {
	expect_equal recordings "$(cat perf.data perf.data.old | xargs)" "newer older"
	expect_equal "temporary files" "$(find . -name '.perf-bpf*')" ""
}

test_an_earlier_recording_is_kept() {
	earlier_recordings
	record -e cpu-clock true
	expect_equal perf.data.old "$(<perf.data.old)" newer
	stock evlist >/dev/null
}

test_a_workload_that_cannot_start() {
	earlier_recordings
	touch not-executable
	expect_status 127 perf-bpf record -e cpu-clock no-such-command
	expect_match '^perf-bpf: cannot run no-such-command: No such file' err
	expect_status 126 perf-bpf record -e cpu-clock ./not-executable
	expect_match 'Permission denied' err
	expect_status 127 perf-bpf record filter.c true
	expect_match '^hint: .*needs -e' err
	expect_status 1 perf bpf record -e cpu-clock no-such-command
	expect_no_match 'not a perf-command' err
	expect_untouched
}

test_bad_objects() {
	earlier_recordings
	object good.o "$ON_HIT" 1
	mkdir folder.o
	mkfifo fifo.o
	touch empty.o
	echo text >text.o
	head -c 600 good.o >short.o
	truncate -s 300M huge.o
	echo 'int f(void) { return 0; }' | tee f.c | compile_bpf no-program.o
	cc -c f.c -o native.o
	clang -target bpfeb -c f.c -o big-endian.o
	echo '__attribute__((section("a:b"))) int f(void) { return 0; }' | compile_bpf no-licence.o

	local name message
	while read -r name message; do
		expect_error "^perf-bpf: $name.o: .*$message" perf-bpf record -e "$name.o" touch ran
	done <<-'CASES'
		missing No such file
		folder Is a directory
		fifo not a regular file
		empty the file is empty
		text not an ELF object
		short cut short at 600 bytes
		huge limit of 256 MiB
		native not for BPF
		big-endian other byte order
		no-program has no programs
		no-licence declares no licence
	CASES
	expect_untouched
	[[ ! -e ran ]]
}

test_bad_sections() {
	needs uprobes
	earlier_recordings
	local section message
	while read -r section message; do
		object bad.o "exec=$CALLS;fine$$=hit" 1 "${section/CALLS/$CALLS}" 1
		expect_error "^perf-bpf: bad.o: section \".*\": .*$message" perf-bpf record -e bad.o touch ran
		no_probe_named "fine$$"
	done <<-'CASES'
		exec=CALLS;x=no_such_function has no function no_such_function
		exec=CALLS;x=hit+100000 bytes long
		exec=/no/such/file;x=f No such file
		exec=/etc/passwd;x=f not an ELF file
		exec=CALLS;1x=hit cannot be the name of an event
		colour=red;x=f unknown setting "colour"
		sched:no_such no tracepoint sched:no_such
	CASES
	expect_untouched
	[[ ! -e ran ]]
}

test_a_map_without_a_size() {
	local type
	for type in HASH RINGBUF; do
		uapi_object bad.o <<-EOF
			struct { __uint(type, BPF_MAP_TYPE_$type); } sizeless SEC(".maps");
			SEC("$ON_HIT") int hit(void *ctx) { return 1; }
		EOF
		expect_error 'bad.o: the map sizeless has no size' perf-bpf record -e bad.o true
		expect_match '^hint: add __uint\(max_entries, N\)' err
	done
}

test_a_map_that_the_kernel_refuses() {
	needs uprobes
	uapi_object bad.o <<-EOF
		struct { __uint(type, BPF_MAP_TYPE_ARRAY); __uint(max_entries, 1);
			__type(key, long); __type(value, long); } wide SEC(".maps");
		SEC("$ON_HIT") int hit(void *ctx) { return 1; }
	EOF
	expect_error "bad.o: map 'wide': failed to create" perf-bpf record -e bad.o true
}

test_a_kernel_without_kprobes() {
	needs root no-kprobes
	object fork.o fork=kernel_clone 1
	expect_error 'this kernel has no kprobes' perf-bpf record -e fork.o true
	expect_match '^hint: uprobes .* and tracepoints .* still work' err
}

test_a_program_that_the_verifier_rejects() {
	needs uprobes
	object bad.o "exec=$CALLS;rejected$$=hit" '*(long *)PT_REGS_PARM1(regs) > 0'
	expect_error 'invalid mem access' perf-bpf record -e bad.o true
	no_probe_named "rejected$$"
}

test_bad_options() {
	earlier_recordings
	local flags message
	while IFS='|' read -r flags message; do
		read -ra flags <<<"$flags"
		expect_error "$message" perf-bpf record "${flags[@]}" touch ran
	done <<-'CASES'
		--nonsense|unknown option --nonsense
		--no|--no is ambiguous: .*--no-inherit
		--quiet=1|--quiet takes no value
		-e nonsense|unknown event "nonsense"
		-e cpu-clock:z|cannot use the modifier 'z'
		-e cpu-clock/colour=1/|unknown term "colour"
		-e {cs,faults}|groups are not supported
		-e mem:12x|not a breakpoint
		--filter a>1|--filter: must follow
		-F 0|-F: "0" is not a positive
		-c -5|-c: "-5" is not a positive
		-F 9 -c 9|-c: cannot be used with -F
		-m 4G|up to 1G
		-z99|not a level
		-k sundial|unknown clock "sundial"
		--call-graph lbr|"lbr" is none of
		--call-graph dwarf,70000|from 1 to 65528
		--max-size 1.5G|not a whole size
		-p bash|"bash" is not the number of a task
		-p 4194304|there is no process 4194304
		-t 4194304|there is no thread 4194304
		-C 1-|not a list of CPUs
		-C 0-4000000000|not a list of CPUs
		-C 8000|no CPU of "8000" is online
		-e cs:u -o /no/such/folder/x|cannot write /no/such/folder/x
		-e cs:u -o .|it is a directory
	CASES
	expect_untouched
	[[ ! -e ran ]]
}

# Whichever call fails, the run either does without it or leaves everything as it was.
test_each_system_call_of_the_start_fails_in_turn() {
	needs uprobes slow
	local number=0 status failures=0
	object hit.o "exec=$CALLS;faulty$$=hit" "$HIT_1_IN_7"
	record -e hit.o "$CALLS" 1
	[[ $(ldd "$BUILD/perf-bpf") != *libasan* ]] || export SPARE_MEMORY=1
	while ((++number)); do
		earlier_recordings
		status=0
		"$WORKLOADS/fail-call" "$number" perf-bpf record -e hit.o "$CALLS" 70 >call 2>err || status=$?
		[[ -s call ]] || break
		echo "call $number: $(<call)" >&2
		if ((status == 0)); then
			expect_equal samples "$(perf-bpf script 2>/dev/null | grep -c " perf_bpf_probe:faulty$$:")" 10
		else
			((status == 1 || status == 126)) || fail "status $status: $(<err)"
			expect_equal "messages in $(<err)" "$(grep -v warning: err | grep -c '^perf-bpf: ')" 1
			expect_untouched
			failures=$((failures + 1))
		fi
		no_probe_named "faulty$$"
	done
	((failures > 40))
}

test_messages_do_not_reach_the_terminal_raw() {
	expect_error 'evil\\x1b\[2J\\x0a.o' perf-bpf record -e $'evil\e[2J\n.o' true
}

test_a_planted_link_is_not_followed() {
	needs root
	echo precious >victim
	ln -s victim perf.data
	chown -h nobody perf.data
	expect_error 'perf.data is a symbolic link that belongs to another user' perf-bpf record -e cs true
	ln -s victim planted.old
	chown -h nobody planted.old
	echo earlier >planted
	record -o planted -e cs true
	expect_equal victim "$(<victim)" precious

	ln -s elsewhere own
	record -o own -e cs true
	[[ -L own ]]
	stock evlist -i elsewhere >/dev/null
}

test_the_cache_follows_no_planted_link() {
	needs root
	mkdir victim "$HOME/.debug"
	ln -s "$PWD/victim" "$HOME/.debug/[vdso]"
	record -e faults true
	expect_match 'warning: the build-ID cache is incomplete' err
	rm -r "$HOME/.debug"
	ln -s "$PWD/victim" "$HOME/.debug"
	chown -h nobody "$HOME/.debug"
	record -e faults true
	expect_match '\.debug belongs to another user' err
	expect_equal "files written" "$(ls -A victim)" ""
}

# as_nobody [SETPRIV_OPTION]... perf-bpf ARG...
as_nobody() {
	setpriv --reuid nobody --regid nogroup --clear-groups "$@"
}

test_reading_another_users_recording() {
	needs root setpriv
	install -m 600 "$TOP/tests/released/0.1.0/whole.data" perf.data
	cp "$BUILD/perf-bpf" .
	chmod a+rx . ..
	expect_error 'cannot open perf.data: Permission denied' as_nobody ./perf-bpf report -i perf.data
	expect_match '^hint: .*use sudo' err
}

test_what_an_unprivileged_user_lacks() {
	needs uprobes setpriv
	(($(</proc/sys/kernel/perf_event_paranoid) == 2)) || skip "needs kernel.perf_event_paranoid = 2"
	object hit.o "$ON_HIT" 1
	cp "$BUILD/perf-bpf" .
	chmod a+rx ..
	chown -R nobody .
	expect_error tracefs as_nobody ./perf-bpf record -e hit.o true
	expect_match '^hint: .*root' err
	expect_error 'cs:k: .*Permission denied' as_nobody ./perf-bpf record -e cs:k true
	expect_match 'CAP_PERFMON; kernel.perf_event_paranoid is 2' err
	expect_status 1 setpriv --bounding-set -bpf,-sys_admin ./perf-bpf record -e hit.o true
	expect_match 'CAP_BPF and CAP_PERFMON' err

	expect_status 0 as_nobody ./perf-bpf record -c 1 -e faults true
	expect_match 'this user may sample only user space' err
	expect_status 0 as_nobody ./perf-bpf script
	expect_match ' faults:u: ' out
}
