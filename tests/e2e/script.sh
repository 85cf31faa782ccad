# shellcheck shell=bash
# perf bpf script and evlist, line by line against stock perf.

# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

test_tracepoint_with_callchains() {
	record_tree -g
	expect_same as_printed script
	expect_equal samples "$(grep -c "$GETPRIORITY" ours.raw)" 600
	expect_same as_printed script -G --ns
	expect_same as_printed script --max-stack 3
}

test_fields() {
	local fields
	record_tree -g
	for fields in comm,pid,tid pid,time,period trace:event,trace,cpu ip ip,sym comm,misc,ip,dso \
		trace:tid,ip,sym,symoff; do
		expect_same as_printed script -F "$fields"
		expect_same as_printed script -G -F "$fields"
	done
	expect_same as_printed script -G -F +pid,+period,-cpu
	# perf 6.1 drops a tracepoint's callchains here. This is what Firefox Profiler asks for.
	stock script -F trace:comm,pid,tid,cpu,time,event,trace,ip,sym,symoff,dso </dev/null | as_printed >wanted
	ours script -F +pid | as_printed | cmp - wanted
	expect_error "'colour' is not a field" perf-bpf script -i perf.data -F comm,colour
	expect_error 'either a list' perf-bpf script -i perf.data -F comm,+pid
	expect_error 'have no addr' perf-bpf script -i perf.data -F addr
}

test_filters() {
	local pid tid cpu start stop
	record_tree
	ours script -F comm,pid,tid,cpu,time --ns >all
	read -r pid tid cpu <<<"$(awk -F '[][ /]+' '$2 == "thread" { print $3, $4, $5 + 0; exit }' all)"
	start=$(awk 'NR == 100 { print substr($4, 1, length($4) - 1) }' all)
	stop=$(awk 'NR == 349 { print substr($4, 1, length($4) - 1) }' all)

	expect_same as_printed script --comms child,thread
	expect_equal 'samples of two commands' "$(wc -l <ours.raw)" 400
	expect_same as_printed script --pid "$pid"
	expect_equal 'samples of the process' "$(wc -l <ours.raw)" 400
	expect_same as_printed script --tid "$tid"
	expect_equal 'samples of the thread' "$(wc -l <ours.raw)" 200
	expect_same as_printed script --cpu "$cpu"
	expect_same as_printed script --time "$start,$stop"
	expect_equal 'samples in the time' "$(wc -l <ours.raw)" 250
	expect_same as_printed script --time ",$stop"
	expect_equal 'samples in both halves' \
		"$({ ours script --time 50%/1 && ours script --time 50%-100%; } | wc -l)" 600
	expect_error 'ends before it starts' perf-bpf script --time 2,1
	expect_error 'not a list of numbers' perf-bpf script --pid 12x
}

test_formats_that_need_libtraceevent() {
	stock_record -e sched:sched_switch,sched:sched_process_exec,kmem:kmalloc,task:task_rename \
		-e raw_syscalls:sys_enter -- sh -c 'sleep 0.01; ls >/dev/null'
	expect_same as_printed script
	expect_match 'call_site=[a-z_]' ours.raw
}

test_compiler_run() {
	record_compiler -g
	# A limit that is asked for adds no [truncated].
	expect_same without_plt_names script --max-stack 127
	expect_match 'cc1plus\)$' ours.raw
	expect_match '\+0x[0-9a-f]+ \(\[kernel.kallsyms\]\)$' ours.raw
	expect_same without_plt_names script -G
}

# perf shows the byte before a signal's trampoline, which is in no function.
without_trampolines() {
	sed '/on_signal/ { n; d; }' | as_printed
}

# Where DWARF has another name for a function than its symbol, perf takes that for an inlined one.
without_outermost_names() {
	awk 'NR == FNR { inlined[FNR] = / \(inlined\)$/; next }
		{ print inlined[FNR] || !/^\t/ || /on_signal/ ? $0 : "\t" $1 }' ours.raw - >named
	without_trampolines <named
}

test_dwarf_stacks_in_cxx() {
	needs g++
	g++ -O2 -g -o templates "$TOP/tests/workloads/templates.cc"
	stock_record -e "$GETPRIORITY" --call-graph dwarf,16384 -- ./templates
	expect_same without_trampolines script --no-inline
	expect_equal 'stacks that reach main' "$(grep -c ' main+' ours.raw)" 5
	expect_match ' shop::Basket<long>::operator\(\)\+' ours.raw
	expect_match ' shop::on_signal\+' ours.raw
	expect_same without_outermost_names script
	expect_equal 'inlined calls' "$(grep -c 'weigh+.* (inlined)$' ours.raw)" 3
}

test_pipes_and_compression() {
	record_tree -g -o - >piped.data
	# From a pipe, perf leaves out the offset and the dso unless they are asked for.
	expect_same as_printed script -i piped.data -F comm,tid,cpu,time,event,ip,sym,symoff,dso
	ours script -i piped.data >ours.raw
	perf-bpf script < <(cat piped.data) | cmp - ours.raw
	record_tree -g -z
	expect_same as_printed script
	expect_equal samples "$(grep -c "$GETPRIORITY" ours.raw)" 600
	expect_error 'cannot be read from a pipe' perf-bpf script -i - < <(cat perf.data)
}

test_a_group_that_reads_its_members() {
	stock_record -e '{cpu-clock,page-faults}:S' -- "$WORKLOADS/call-tree" 20000
	expect_same without_plt_names script
	expect_match ' page-faults' ours.raw
}

test_time_order_across_cpus_and_rounds() {
	# A CPU that stalls within a sample delivers it rounds late, and no reader sorts that one in.
	for _ in 1 2 3 4 5; do
		stock_record -m 16 -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 20000
		"${PERF:-perf}" script -F time >/dev/null 2>err
		grep -q 'out of order' err || break
	done
	perf-bpf script -i perf.data -F time --ns >times.txt 2>err
	[[ -s times.txt ]]
	sort -c -n times.txt
	perf-bpf report -i perf.data --stats >stats 2>err
	expect_match "SAMPLE events: +$(wc -l <times.txt) " stats
	expect_match 'FINISHED_ROUND events: +[0-9]{2,} ' stats
}

# From this size on, a second thread reads ahead.
test_a_large_file() {
	stock_record -g -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 15000 3000
	(($(stat -c %s perf.data) > 5000000))
	expect_same as_printed script --ns
	expect_same as_printed report --stdio -n -g none -s comm,dso
	perf-bpf script -i perf.data 2>err | head -n 1 >first || (($? == 128 + 13))
	expect_match "$GETPRIORITY" first
	expect_equal messages "$(cat err)" ''
}

# A large file is unwound on a second thread, which leaves some stacks to the first. A pipe is not.
test_a_large_file_is_unwound_like_a_pipe() {
	needs g++
	local build=(gcc -D_GNU_SOURCE -O1 -pthread "$TOP/tests/workloads/call-tree.c" -fno-asynchronous-unwind-tables)
	"${build[@]}" -g -fomit-frame-pointer -o debug-frame
	"${build[@]}" -fno-omit-frame-pointer -o no-cfi
	stock_record -e "$GETPRIORITY" -e cpu-clock/freq=500/ --call-graph dwarf -o - -- sh -c \
		'"$1" 100; ./debug-frame 100; ./no-cfi 100; g++ -O2 -o templates "$2"' \
		sh "$WORKLOADS/call-tree" "$TOP/tests/workloads/templates.cc" >pipe.data
	(($(stat -c %s pipe.data) > 5000000))
	perf-bpf script -i pipe.data >from-file 2>file.err
	perf-bpf script -i - < <(cat pipe.data) >from-pipe 2>pipe.err
	cmp from-file from-pipe
	cmp file.err pipe.err
	expect_equal 'whole stacks' "$(awk -v RS= "/$GETPRIORITY/"' && / run[+]/ && !/truncated/ { n++ }
		END { print n }' from-file)" 900
}

test_json() {
	needs jq
	record_tree -g
	ours script --json >samples.json
	expect_equal objects "$(jq -s length samples.json)" "$(wc -l <samples.json)"
	jq -r '"\(.comm) \(.pid)/\(.tid) \(.fields.who)", (.callchain[] | "\(.ip[2:]) \(.sym // "[unknown]")")' \
		samples.json >from-json
	stock script -i perf.data -F trace:comm,pid,tid,trace,ip,sym | while read -r first second _ _ _ who; do
		[[ -z $first ]] || echo "$first $second${who:+ $((who))}"
	done >from-text
	cmp <(sed 's/^/\t/' from-json | as_printed) <(sed 's/^/\t/' from-text | as_printed)
	expect_equal types "$(jq -c '[.event, .time_ns, .period, .cpu, .fields.which] | map(type)' \
		samples.json | sort -u)" '["string","number","number","number","number"]'
	expect_equal keys "$(ours script --json -F comm,tid | jq -c keys | sort -u)" '["comm","tid"]'
}

test_evlist() {
	local option
	stock_record -g -e '{cpu-clock,page-faults}' -e "$GETPRIORITY" -- true
	for option in -f -F -g --trace-fields; do
		"${PERF:-perf}" evlist -i perf.data "$option" 2>/dev/null | grep -v '^# Tip' >theirs
		ours evlist "$option" | diff theirs -
	done
	ours evlist -v >verbose
	expect_match '^cpu-clock: type: 1, size: [0-9]+, .* sample_type: IP\|TID\|TIME\|CALLCHAIN\|.*, freq: 1,' verbose
}

test_header() {
	record_tree
	stock script -i perf.data --header-only >theirs
	ours script --header >with-samples
	grep '^#' with-samples | grep -v '^# event' >lines
	expect_equal 'lines that perf does not print' "$(grep -vxFf theirs lines || true)" ''
	expect_match '^# cmdline : .*call-tree 200 $' lines
	expect_match "^# event : name = $GETPRIORITY, " with-samples
	expect_equal samples "$(grep -vc '^#' with-samples)" 600
}

test_a_closed_pipe_ends_it_quietly_and_a_full_disk_does_not() {
	record_tree -g
	(
		trap '' PIPE
		perf-bpf script -i perf.data 2>err | head -n 1 >first
	)
	expect_match "$GETPRIORITY" first
	expect_equal messages "$(cat err)" ''
	expect_error 'cannot write to standard output: No space' \
		sh -c 'perf-bpf script -i perf.data >/dev/full'
}
