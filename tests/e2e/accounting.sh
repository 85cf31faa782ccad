# shellcheck shell=bash
# A count that is short says so, and a failure names its real cause.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

test_a_set_id_exec_is_reported_and_a_gate_records_past_it() {
	take_tracepoint
	cp "$CALLS" calls
	cp "$(command -v env)" other-group
	chgrp 65534 other-group
	chmod g+s other-group
	object a.o 'exec=./calls;hit=hit' 1 "$TRACEPOINT" 1
	record -e a.o sh -c './calls 100; env ./calls 20'
	expect_no_match warning err
	record -e a.o sh -c './calls 100; ./other-group ./calls 20; ./other-group true'
	expect_match 'warning: 2 tasks ran a set-user-ID, .* such as other-group;' err
	expect_samples perf_bpf_probe:hit 100
	expect_samples "$TRACEPOINT" 120
}

test_returns_beyond_the_kernels_depth_are_reported() {
	needs uprobes
	cc -O0 -x c - -o deep <<<'long down(long n) { return n ? down(n - 1) + 1 : 0; }
		int main(int argc, char **argv) { return !down(argc > 1 ? 199 : 63); }'
	object a.o 'exec=./deep;up=down%return' 1
	record -e a.o ./deep
	expect_no_match warning err
	expect_samples perf_bpf_probe:up__return 64
	record -e a.o ./deep deeper
	expect_match 'up__return: no return was seen of 136 calls' err
	expect_samples perf_bpf_probe:up__return 64
}

# The kernel counts a uprobe's hits in every process that has its breakpoint.
test_a_remainder_is_reported_as_unexplained() {
	needs uprobes
	cp "$CALLS" calls
	object a.o 'exec=./calls;hit=hit' "$HIT_1_IN_7"
	start_record -e a.o sh -c './calls 70; touch ran; until [ -e stop ]; do sleep 0.02; done'
	eventually 60 test -e ran
	perf-bpf record -q -o other.data -e a.o ./calls 30
	touch stop
	expect_exit "$recorder" 0
	expect_match 'hit: 10 samples kept, 0 lost, 100 hits' err
	expect_match 'hit: 30 hits are unexplained: the program did not run on them' err
}

test_a_busy_target_leaves_no_remainder() {
	needs uprobes
	cp "$CALLS" calls
	object a.o 'exec=./calls;hit=hit' "$HIT_1_IN_7"
	./calls -t 1 1000000000 &
	record -m 1 -e a.o -p $! sleep 0.3
	expect_match 'hit: [1-9][0-9]* samples kept' err
	expect_no_match unexplained err
}

test_lost_maps_are_counted_in_the_file() {
	needs root
	local lost
	# shellcheck disable=SC2016
	start_record -e faults/period=100000/ taskset -c 0 sh -c 'touch ready; until [ -e go ]; do sleep 0.02; done
		for i in $(seq 1500); do /bin/true; done; touch finished'
	eventually 60 test -e ready
	kill -STOP "$(worker_pid)"
	touch go
	eventually 150 test -e finished
	pkill -CONT -P "$recorder"
	expect_exit "$recorder" 0
	lost=$(sed -n 's/.*warning: \([0-9]*\) records of forks, names and maps were lost.*/\1/p' err)
	expect_status 0 perf-bpf script
	expect_match "^perf-bpf: warning: ${lost:-none} records of forks, names and maps were lost" err
}

test_a_lack_of_resources_is_not_blamed_on_the_object() {
	needs uprobes
	local limit
	program a.o <<<'long n; ON_HIT int count(void *ctx) { n += HIT; return 1; }'
	for limit in 8 9 10 11 12; do
		ASAN_OPTIONS=detect_leaks=0 expect_error 'Too many open files|open files, and the limit is' \
			prlimit "--nofile=$limit" setpriv --bounding-set -sys_resource perf-bpf record -e a.o true
	done
	mkdir small
	# shellcheck disable=SC2016
	expect_error 'no room in small/x, which needs [6-9][0-9]{4} bytes before any sample' \
		unshare -m sh -c 'mount -t tmpfs -o size=48k none small && exec perf-bpf record -o small/x -e a.o true'
}

# expect_sigterm_ends_it: the start of $recorder, whose probe is called "blocked".
expect_sigterm_ends_it() {
	local worker
	worker=$(worker_pid)
	kill -TERM "$recorder"
	expect_exit "$recorder" 143
	[[ ! -s err ]] || fail "$(cat err)"
	[[ ! -e /proc/$worker && ! -e ran ]] || fail "the worker is left, or the workload ran"
	no_probe_named "blocked$$" || fail "the probe is left"
}

has_probe() {
	! no_probe_named "$1"
}

test_sigterm_ends_a_start_that_waits_for_a_fifo() {
	needs uprobes
	object a.o "exec=$CALLS;blocked$$=never_called" 1
	mkfifo fifo
	perf-bpf record -o fifo -e a.o touch ran 2>err &
	recorder=$!
	eventually 60 has_probe "blocked$$"
	expect_sigterm_ends_it
}

test_sigterm_ends_a_start_that_waits_for_the_compiler() {
	needs uprobes
	c_source a.c </dev/null
	printf '#!/bin/sh\nsleep 600 &\necho $! >sleeper\nwait\n' >slow-clang
	chmod +x slow-clang
	perf-bpf record --clang-path ./slow-clang -e a.c touch ran 2>err &
	recorder=$!
	eventually 60 test -s sleeper
	expect_sigterm_ends_it
	eventually 10 test ! -e "/proc/$(<sleeper)/fd/1"
	expect_equal "files" "$(echo perf.data*)" 'perf.data*'
}
