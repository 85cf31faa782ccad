# shellcheck shell=bash
# What takes a whole machine: -a, -C, CPUs that are offline, and kernel settings.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

before_all_cpus() {
	object both.o seek=null_lseek "$SEEK_1_IN_7" "$ON_HIT" "$HIT_1_IN_7"
}
guest_all_cpus() {
	start_calls -t 2 700
	record -a -g -e both.o sh -c 'rm go; "$@"; while [ -e /proc/$0/fd/0 ]; do sleep 0.1; done' "$target" "$CALLS" 70
}
check_all_cpus() {
	expect_clean_reading
	expect_samples perf_bpf_probe:hit 310
	expect_equal samples "$(grep -c '^calls .* perf_bpf_probe:seek:' script.txt)" 310
	expect_equal frames "$(grep -c ' run_thread+0x' script.txt)" 620
}

before_until_ctrl_c() {
	object seek.o seek=null_lseek "$SEEK_1_IN_7"
}
guest_until_ctrl_c() {
	start_record -e seek.o
	"$CALLS" 700
	kill -INT "$recorder"
	expect_exit "$recorder" 130
	eventually 20 no_probe_named seek
}
check_until_ctrl_c() {
	stock script --comms calls -F event >events
	expect_equal samples "$(wc -l <events)" 100
}

# Every test here waits for files in this way, so scripts/vm-init's mount must bear it.
before_a_file_that_is_watched_as_it_grows() {
	object seek.o seek=null_lseek "$SEEK_1_IN_7"
}
guest_a_file_that_is_watched_as_it_grows() {
	until [[ -e perf.data && -e ended ]]; do :; done &
	record -e seek.o sh -c 'for run in $(seq 30); do "$0" 70; done' "$CALLS"
	touch ended
	wait
}
check_a_file_that_is_watched_as_it_grows() {
	expect_samples perf_bpf_probe:seek 300
}

before_chosen_and_offline_cpus() {
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
}
guest_chosen_and_offline_cpus() {
	local switch=/sys/devices/system/cpu/cpu1/online
	local both=(sh -c 'taskset -c 0 "$0" 70; taskset -c 2 "$0" 700' "$CALLS")
	record -o chosen.data -C 2 -e hit.o "${both[@]}"
	echo 0 >"$switch"
	perf-bpf record -o all.data -a -e hit.o "${both[@]}" 2>all.err || true
	perf-bpf record -o range.data -C 0-1 -e hit.o "${both[@]}" 2>range.err || true
	perf-bpf record -o none.data -C 1 -e hit.o true 2>none.err || true
	record -e hit.o sh -c "echo 1 >$switch"
	expect_match 'CPU 1 came online during the run' err
	record -a -e hit.o sh -c "echo 0 >$switch; echo 1 >$switch"
	expect_match 'CPU 1 went offline during the run' err
	expect_no_match 'CPU [02]' err
	expect_match 'only 1 of the CPUs 0-1 are online' range.err
	expect_match 'no CPU of "1" is online' none.err
}
check_chosen_and_offline_cpus() {
	expect_samples perf_bpf_probe:hit 100 chosen.data
	expect_samples perf_bpf_probe:hit 110 all.data
	expect_samples perf_bpf_probe:hit 10 range.data
	stock script -i all.data -F cpu >cpus
	expect_equal "samples on CPU 2" "$(grep -c 002 cpus)" 100
}

# Linux 6.1 and 6.12 take different ways through util/compat/context-swap.c.
before_descendants_keep_their_uprobes() {
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
}
guest_descendants_keep_their_uprobes() {
	record -e hit.o taskset -c 0 sh -c '"$@"; true' sh "$CALLS" -t 8 -c 20 -k 5 700
	expect_no_match warning err
	start_calls -l -t 2 -k 5 700
	taskset -apc 0 "$target" >/dev/null
	record -o running.data -e hit.o -p "$target" sh -c 'rm go; exec sleep 60'
	expect_no_match warning err
}
check_descendants_keep_their_uprobes() {
	expect_samples perf_bpf_probe:hit 1400
	expect_samples perf_bpf_probe:hit 800 running.data
}

before_tracepoint() {
	object tp.o "$TRACEPOINT" "$TRACEPOINT_1_IN_7"
}
# Linux 7.3 may preempt a task inside such a program, and skips the program on that CPU meanwhile.
# Tasks of one real-time priority do not preempt each other.
guest_tracepoint() {
	record -e tp.o chrt --fifo 1 "$CALLS" -t 8 -c 20 700
}
check_tracepoint() {
	expect_samples "$TRACEPOINT" 900
}

before_two_hundred_threads_asleep_in_a_return_probe() {
	object sleep.o 'woke=hrtimer_nanosleep%return' 1
}
guest_two_hundred_threads_asleep_in_a_return_probe() {
	record -e sleep.o "$CALLS" -t 199 -n 1500 1
	expect_no_match missed err
}
check_two_hundred_threads_asleep_in_a_return_probe() {
	expect_samples perf_bpf_probe:woke__return 200
}

# The first program's helper reaches the second's function, and the kernel skips that hit.
before_skipped_hits_are_reported() {
	object nested.o outer=null_lseek 'bpf_probe_read_user(&words, 8, 0) != 0' \
		nested=copy_from_user_nofault 1
}
guest_skipped_hits_are_reported() {
	record -e nested.o "$CALLS" 70
	expect_match 'outer: 70 samples kept' err
	expect_match 'nested: 0 samples kept, 0 lost, 0 hits machine-wide, 70 missed' err
}

before_hidden_kernel_addresses() {
	object seek.o seek=null_lseek "$SEEK_1_IN_7"
}
guest_hidden_kernel_addresses() {
	echo 2 >/proc/sys/kernel/kptr_restrict
	perf-bpf record -e seek.o "$CALLS" 700 2>err || true
	echo 0 >/proc/sys/kernel/kptr_restrict
	expect_match "warning: the kernel's addresses are hidden" err
	expect_match 'kernel.kptr_restrict is 2' err
	expect_match 'seek: 100 samples kept' err
}

before_sigkill() {
	object seek.o killed=null_lseek "$SEEK_1_IN_7"
}
guest_sigkill() {
	start_record -e seek.o "$CALLS" -s stay 700
	eventually 60 test -e stay
	[[ -n $(probes_named killed) ]]
	kill -KILL "$recorder"
	eventually 20 no_probe_named killed
	rm stay
}
check_sigkill() {
	expect_samples perf_bpf_probe:killed 100
}

# The emulated x86 CPU has no counters, whatever this machine has.
guest_a_missing_counter_is_named() {
	local event
	for event in cycles:pp r1a8 L1-dcache-load-misses; do
		expect_error "^perf-bpf: $event: this machine has no such counter" perf-bpf record -e "$event" true
	done
	expect_error 'no PMU named cpu' perf-bpf record -e cpu/event=0x3c/ true
	record true
}
check_a_missing_counter_is_named() {
	stock evlist >evlist.txt
	expect_match '^cpu-clock' evlist.txt
}
