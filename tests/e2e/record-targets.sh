# shellcheck shell=bash
# Whose hits are recorded.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

test_no_inherit() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	record -i -e hit.o "$CALLS" -t 3 -k 2 700
	expect_samples perf_bpf_probe:hit 100
}

test_the_inherit_term_takes_a_value() {
	needs uprobes
	local term
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	for term in inherit{,=1,=2,=yes,=True,=on} no-inherit={0,no}; do
		record -i -e "hit.o/$term/" "$CALLS" -t 1 700
		expect_samples perf_bpf_probe:hit 200
	done
	for term in inherit={0,no,off} no-inherit{,=yes}; do
		record -e "hit.o/$term/" "$CALLS" -t 1 700
		expect_samples perf_bpf_probe:hit 100
	done
}

test_another_process_is_left_out() {
	needs uprobes
	take_tracepoint
	object both.o "$ON_HIT" 1 "$TRACEPOINT" 1
	start_record -e both.o "$CALLS" -w go 7
	"$CALLS" 100
	eventually 20 rm go 2>/dev/null
	expect_exit "$recorder" 0
	expect_samples perf_bpf_probe:hit 7
	expect_samples "$TRACEPOINT" 7
}

test_running_process() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	start_calls -t 8 -k 2 700
	start_record -g -e hit.o -p "$target,$target"
	rm go
	expect_exit "$recorder" 0
	expect_no_match 'warning|hint' err
	expect_samples perf_bpf_probe:hit 1100
	expect_clean_reading
	expect_equal names "$(grep -c '^calls ' script.txt)" 1100
	expect_equal frames "$(grep -c ' outer+0x' script.txt)" 1100
}

test_running_process_whose_first_thread_has_exited() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	start_calls -l -t 1 700
	eventually 20 grep -q zombie "/proc/$target/status"
	start_record -g -e hit.o -p "$target"
	rm go
	expect_exit "$recorder" 0
	stock script >script.txt
	expect_equal frames "$(grep -c ' outer+0x' script.txt)" 200
}

test_one_thread() {
	needs uprobes
	local threads
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	start_calls -t 3 700
	threads=("/proc/$target/task"/*)
	start_record -e hit.o -t "${threads[2]##*/}"
	rm go
	expect_exit "$recorder" 0
	stock script -F comm,tid,ip,sym >script.txt
	expect_equal samples "$(wc -l <script.txt)" 100
	expect_equal "its samples" "$(grep -cE "calls +${threads[2]##*/} .* hit\$" script.txt)" 100
}

test_a_workload_times_a_running_process() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	start_calls -s stay 700
	record -e hit.o -p "$target" sh -c 'rm go; "$@"; until [ -e stay ]; do sleep 0.01; done' sh "$CALLS" 70
	expect_samples perf_bpf_probe:hit 100
	kill -0 "$target"
}

record_churn() {
	needs uprobes
	object hit.o "exec=$WORKLOADS/churn;hit=hit" "$HIT_1_IN_7" "exec=$WORKLOADS/churn;all=hit" 1
	"$WORKLOADS/churn" go "$1" &
	eventually 20 test -e go
	start_record -e hit.o -p $!
	rm go
	expect_exit "$recorder" 0
}

test_threads_that_come_and_go() {
	record_churn 1000
	expect_no_match 'too fast to be attached to' err
	expect_samples perf_bpf_probe:hit 400
	expect_samples perf_bpf_probe:all 2800
}

test_threads_too_fast_to_catch_are_exact_or_reported() {
	local kept
	record_churn 0
	stock script -F event >events.txt
	kept=$(awk '$1 == "perf_bpf_probe:all:" { n++ } END { print n + 0 }' events.txt)
	if grep -q 'too fast to be attached to' err; then
		# The warning goes by FORK records, which can be missing where no sample is. Tids wrap.
		stock script --show-task-events -F tid,event >tasks.txt
		((kept < 2800)) || grep -q 'records of forks, names and maps were lost' err ||
			awk '/PERF_RECORD_FORK/ { split($0, id, /[:)]/); forked[id[2]] }
				/PERF_RECORD_EXIT/ { split($0, id, /[:)]/); delete forked[id[2]] }
				/perf_bpf_probe:all:/ && !($1 in forked) { n++ } END { exit !n }' tasks.txt ||
			fail "a warning of threads that were not attached to, though all are in the file"
	else
		expect_equal samples "$kept" 2800
	fi
}

test_a_thousand_threads() {
	needs uprobes slow setpriv
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	start_calls -t 999 14
	# CAP_SYS_RESOURCE would let the hard limit be raised.
	expect_error 'need [0-9]+ open files, and the limit is 1024' prlimit --nofile=1024 \
		setpriv --bounding-set -sys_resource perf-bpf record -e hit.o -p "$target" true
	ulimit -Sn 1024
	start_record -e hit.o -p "$target"
	rm go
	expect_exit "$recorder" 0
	expect_samples perf_bpf_probe:hit 2000
}

test_eight_runs_at_once() {
	needs uprobes
	local run runs=()
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	for run in {1..8}; do
		perf-bpf record -q -o "$run.data" -e hit.o "$CALLS" -w "go$run" $((run * 700)) &
		runs+=($!)
	done
	for run in {1..8}; do
		eventually 60 test -e "go$run"
	done
	rm go?
	for run in {1..8}; do
		wait "${runs[run - 1]}"
		expect_samples perf_bpf_probe:hit $((run * 100)) "$run.data"
	done
}

test_exit_status_is_passed_on() {
	expect_status 42 perf-bpf record -e cpu-clock "$CALLS" -x 42 1
	expect_status 137 perf-bpf record -e cpu-clock sh -c 'kill -KILL $$'
}

# in_odd_state [PREFIX]...: shows what commands inherit when they are started in an odd state.
in_odd_state() {
	local odd=(env '--ignore-signal=CHLD,HUP' --block-signal=USR1 "$@")
	ulimit -Sn 500
	"${odd[@]}" grep '^Sig[BI]' /proc/self/status
	echo input | "${odd[@]}" bash -c 'ulimit -a; nice; cd /proc/$$/fd; echo *; cat' 7</dev/null
}

test_the_workload_inherits_nothing_of_ours() {
	needs uprobes
	object hit.o "$ON_HIT" 1
	in_odd_state >plain
	in_odd_state perf-bpf record -q -e hit.o >recorded
	diff plain recorded
}
