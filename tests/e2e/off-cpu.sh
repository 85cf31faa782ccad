# shellcheck shell=bash
# --off-cpu, on blocks of known number and length.
# shellcheck source=tests/off-cpu-lib.sh
. "$TOP/tests/off-cpu-lib.sh"

# record_blocks ARG...: the workload's output goes to "bounds".
record_blocks() {
	record -N "$@"
	mv out bounds
}

test_a_sample_for_each_block() {
	needs root perf
	record_blocks --off-cpu "$BLOCKS" read 5 10
	expect_match 'offcpu-time: [0-9]+ samples kept, 0 lost' err
	expect_clean_reading
	stock evlist >events
	expect_match '^(cpu-clock|cycles)' events
	list_blocks
	expect_blocks "^[0-9 ]+ __schedule schedule .*$IN_READ" 5 10
	expect_equal "samples below the default" "$(awk '$4 < 100000' blocks)" ''
	list_blocks perf-bpf
	expect_blocks "^[0-9 ]+ __schedule schedule .*$IN_READ" 5 10
}

test_newest_perf_reads_them() {
	needs root newest-perf
	local mode
	for mode in fp dwarf; do
		record_blocks --off-cpu --call-graph $mode -e dummy:u "$BLOCKS" read 3 5
		PERF=$NEWEST_PERF list_blocks
		expect_blocks "$IN_READ" 3 5
	done
}

test_copies_of_the_stack() {
	needs root perf
	local mode
	for mode in dwarf dwarf,65528; do
		record_blocks --off-cpu --call-graph $mode -e dummy:u "$BLOCKS" read 3 5
		list_blocks
		expect_blocks "$IN_READ.*_start " 3 5
		list_blocks perf-bpf
		expect_blocks "$IN_READ.*_start " 3 5
	done
}

test_a_limit_on_frames() {
	needs root perf
	record_blocks --off-cpu --call-graph fp,2 -e dummy:u "$BLOCKS" read 2 5
	list_blocks
	expect_match '^[0-9 ]+ __schedule schedule $' blocks
	expect_equal "longer stacks" "$(awk 'NF > 6' blocks)" ''
}

test_blocks_in_page_faults() {
	needs root perf
	record_blocks --off-cpu -c 1000000 "$BLOCKS" fault 3 5
	list_blocks
	expect_blocks 'handle_userfault .* fault_here outer main ' 3 5
}

# milliseconds WORDS: the figure before them in the closing lines.
milliseconds() {
	local figure
	figure=$(grep -oP "[0-9.]+(?= s $1)" err)
	echo $((10#${figure/./}))
}

test_short_blocks_are_only_added_up() {
	needs root perf
	record --off-cpu=1000s -N -m 1 -e dummy:u "$BLOCKS" read 4 10
	expect_match 'offcpu-time: 0 samples kept, 0 lost \(no thread was blocked for that long\)' err
	expect_samples offcpu-time 0
	(($(milliseconds 'of shorter blocks') >= 40))
}

test_waiting_for_a_cpu_is_no_block() {
	needs root perf
	record_blocks --off-cpu=0 -e dummy:u "$BLOCKS" spin 2 30
	list_blocks
	# Its code may have to be read from a disk.
	grep -v 'handle_mm_fault' blocks >others
	expect_no_match spin_here others
	(($(milliseconds 'of waiting for a CPU') >= 30))
}

test_blocked_before_the_run() {
	needs root perf
	local mode
	for mode in fp dwarf; do
		start_blocks read 3 5
		start_record -N --off-cpu --call-graph $mode -p "$target"
		rm go
		expect_exit "$recorder" 0
		list_blocks
		expect_blocks "^$target .*$IN_READ" 3 5
	done
}

test_blocked_throughout_the_run() {
	needs root perf
	start_blocks read 1 0
	record -N --off-cpu --call-graph dwarf -t "$target" sleep 0.1
	rm go
	wait "$target"
	list_blocks
	expect_blocks "$IN_READ" 1 100
	expect_equal "samples of one thread" "$(wc -l <blocks)" 1
}

test_still_blocked_at_the_end() {
	needs root perf
	mkfifo start
	# The shell is the target, and the workload is its child.
	sh -c 'read -r line <start; "$0" read 1 0 go >bounds; true' "$BLOCKS" &
	target=$!
	start_record -N --off-cpu=0 -e dummy:u -p "$target"
	echo >start
	eventually 60 test -e go
	kill -INT "$recorder"
	expect_exit "$recorder" 130
	rm go
	wait "$target"
	list_blocks
	expect_blocks "__schedule .*$IN_READ" 1 0
}

test_children_that_are_there_already() {
	needs root perf
	sh -c '"$0" read 1 0 go >bounds; true' "$BLOCKS" &
	target=$!
	eventually 60 test -e go
	eventually 60 grep -q wait "/proc/$target/wchan"
	record -N --off-cpu=0 -e dummy:u -p "$target" true
	list_blocks
	expect_equal "threads without --tree" "$(cut -d ' ' -f 1 blocks | sort -u)" "$target"
	record -N --off-cpu=0 -e dummy:u --tree -p "$target" true
	rm go
	wait "$target"
	list_blocks
	expect_blocks "$IN_READ" 1 0
}

test_in_a_pid_namespace() {
	needs root perf unshare
	# The workload is in a namespace within that of perf-bpf, where its number is 1.
	expect_status 0 unshare --pid --fork --mount-proc \
		perf-bpf record -N --off-cpu -e dummy:u unshare --pid --fork --mount-proc "$BLOCKS" read 2 5
	mv out bounds
	APART=1 list_blocks
	expect_blocks "^([2-9]|[1-9][0-9]) .*$IN_READ" 2 5
}

test_losses_are_counted() {
	needs root perf
	start_blocks read 100 0
	start_record -N --off-cpu=0 -m 1 -e dummy:u -t "$target"
	kill -STOP "$(worker_pid)"
	rm go
	wait "$target"
	kill -CONT "$(worker_pid)"
	expect_exit "$recorder" 0
	expect_match 'warning: offcpu-time: [0-9]+ samples came faster' err
	local kept lost
	read -r kept lost < <(sed -nE 's/.*offcpu-time: ([0-9]+) samples kept, ([0-9]+) lost.*/\1 \2/p' err)
	((lost > 0 && kept + lost >= 100))
	perf script -G -F event >events 2>/dev/null
	expect_equal samples "$(grep -c offcpu-time events)" "$kept"
}

test_stat() {
	needs root python3
	start_blocks read 1 0
	expect_status 0 perf-bpf stat --off-cpu --json -t "$target" sleep 0.1
	rm go
	python3 - <<-'EOF'
		import json
		stat = json.load(open("out"))
		assert stat["events"] == [{"name": "offcpu-time", "count": 1}], stat
		(total,) = stat["maps"]["offcpu_totals"]
		assert total["key"] == {"state": "blocked"} and total["value"]["times"] == 1, total
		((bucket,),) = (each["buckets"] for each in stat["maps"]["offcpu_ns"])
		assert 10**8 <= total["value"]["ns"] and bucket["count"] == 1, bucket
		assert bucket["min"] <= total["value"]["ns"] <= bucket["max"], bucket
	EOF
}

test_trace() {
	needs root
	expect_status 0 perf-bpf trace --off-cpu "$BLOCKS" read 3 5
	expect_match '^blocks .* [0-9]{7,} offcpu-time:' out
	expect_equal "reads" "$(grep -A 8 'pipe_read+' out | grep -c ' read_here+')" 3
	expect_no_match 'cpu-clock|cycles' out
}

test_bad_times() {
	expect_error '--off-cpu: "5" is not a time in ns, us, ms or s' perf-bpf record --off-cpu=5 true
	expect_error '5ms stands where the command should' perf-bpf record --off-cpu 5ms true
	expect_match 'hint: write --off-cpu=5ms' err
}
