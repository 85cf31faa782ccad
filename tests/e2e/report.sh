# shellcheck shell=bash
# perf bpf report: its tables against stock perf's, folded stacks and flame graphs.

# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

test_tables_and_graphs() {
	local options
	stock_record -g -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 200 12
	for options in '' --no-children '-g callee' '--no-child -g caller' '-g graph,5' '-g none -n' \
		'-g flat,callee --no-children' '-g folded,count --no-children' '--percent-limit 9' \
		'--max-stack 4 --no-children' '--comms child' '--time 0%-100%'; do
		# shellcheck disable=SC2086
		expect_same in_any_order report --stdio -s comm,dso,sym $options
	done
	ours report >default
	ours report -s comm,dso,sym | cmp - default
}

test_layout_to_the_line() {
	record_tree -g
	expect_same as_printed report --stdio --no-children -s comm,dso,sym --percent-limit 1
	expect_match '^ {15}\|--[0-9.]+%--step[0-7]{2}$' ours.raw
}

test_sort_keys() {
	local keys
	record_tree
	for keys in comm pid dso,sym sym,comm cpu,comm trace; do
		expect_same as_printed report --stdio -n -s "$keys"
	done
	expect_equal threads "$(ours report -q -n -s tid | awk 'NF { print $2 }' | xargs)" '200 200 200'
	expect_error "'size' is neither a key nor a field" perf-bpf report -i perf.data -s comm,size
	expect_match 'the fields are .*which, who' err
}

test_sort_by_field() {
	record_tree
	ours script -F trace | awk '{ sub(/,/, ""); n[$2]++ } END { for (v in n) print n[v], v }' | sort >wanted
	[[ -s wanted ]]
	ours report -q -n -s sys_enter_getpriority.which | awk 'NF { print $2, $3 }' | sort | diff wanted -
	stock_record -e sched:sched_process_exec,task:task_rename -- sh -c '/bin/true; /bin/true; /bin/echo'
	ours report -n -s filename >table
	expect_match '^ +50\.00% +2 +/bin/true$' table
}

test_sort_by_source_line() {
	local line
	line=$(grep -n $'\treach_kernel(route);' "$TOP/tests/workloads/call-tree.c")
	record_tree --call-graph dwarf
	ours report -q -g none -s srcline,sym >table
	ours report -q -g none -s srcline >lines
	expect_match "^ +100\.00% +0\.00% +call-tree\.c:${line%%:*}\$" lines
	expect_match " call-tree\.c:${line%%:*} +\[\.\] take_step \(inlined\)\$" table
}

# Later perfs miss names in the vDSO, and 7.3 marks a kernel function as a user's if it is only a caller.
without_later_quirks() {
	if is_perf_6_1; then
		cat
	else
		sed -E '/\[vdso\] +\[\.\]/d; s/(\[kernel.kallsyms\] +)\[\.\]/\1[k]/'
	fi
}

# Stubs in a PLT have other names, and perf cuts a comm short and guesses the level of an address
# that is not mapped.
comparable_rows() {
	grep -vE '[@.]plt$|\] (0x)?[0-9a-f]{16}$|^# (\.|Children|Overhead)' |
		without_later_quirks | sed -E 's/ +/ /g' | LC_ALL=C sort
}

test_compiler_run() {
	record_compiler -g
	# A limit that is asked for adds no [truncated].
	expect_same comparable_rows report --stdio -n -g none -s dso,sym --max-stack 127
	expect_match '\[k\] ' ours.txt
	expect_same comparable_rows report --stdio -n --no-children -g none -s dso
}

# Here report bypasses the weight cache for most samples, and tries it again in between.
test_stacks_that_seldom_repeat() {
	stock_record -g -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 12000 1000000
	expect_same comparable_rows report --stdio -n -g none -s sym
	ours report --folded >folded
	expect_equal samples "$(awk '{ n += $NF } END { print n }' folded)" 36000
	(($(wc -l <folded) > 30000))
}

test_groups_and_several_events() {
	stock_record -e '{cpu-clock,page-faults}' -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 3000
	expect_same comparable_rows report --stdio -n -s dso
	expect_match "of events 'anon group \{ cpu-clock, page-faults \}'" ours.raw
	expect_same as_printed report --stats
	ours report --folded >folded
	expect_equal roots "$(cut -d';' -f1 folded | uniq | xargs)" "cpu-clock page-faults $GETPRIORITY"

	# Nanoseconds, faults and calls do not add up, so each takes a third of the graph.
	ours report --flamegraph all.svg
	expect_equal events "$(grep -c '100.00%)</title><rect [^>]* width="33.333333%"[^>]*hsl(0,0%.*>\(cpu-clock\|page-faults\|syscalls:.*\)</text>' all.svg)" 3
	expect_match '>Flame graph, each part at its own scale<' all.svg
	ours report --folded -e "${GETPRIORITY#*:}" | diff - <(sed -n "s/^$GETPRIORITY;//p" folded)
	ours report --flamegraph one.svg --event page-faults
	expect_match 'font-size: 16px">page-faults<' one.svg
	expect_error 'has no event called cpu$' perf-bpf report -i perf.data --folded -e cpu
	expect_match "^hint: it has cpu-clock, page-faults, $GETPRIORITY" err
}

test_folded_stacks_are_the_scripts_stacks() {
	record_tree -g
	stock script -i perf.data -F comm,ip,sym | awk '
		/^\t/ { stack = ";" $2 stack; next }
		NF { comm = $1; stack = ""; next }
		{ n[comm stack]++ }
		END { for (s in n) print s, n[s] }' | LC_ALL=C sort >wanted
	[[ -s wanted ]]
	ours report --folded | sed -E 's/\[[^];]*\]/[unknown]/g' | LC_ALL=C sort | diff wanted -
}

test_flame_graph_is_weighted_by_period() {
	needs xmllint
	stock_record -g -e cpu-clock -- "$WORKLOADS/call-tree" 100000
	ours report --flamegraph graph.svg
	ours report --folded >folded
	expect_equal 'width of the thread' \
		"$(xmllint --xpath "string(//*[starts-with(text(), 'thread (')]/../*[2]/@width)" graph.svg)" \
		"$(awk '{ all += $NF } /^thread;/ { own += $NF } END { printf "%.6f%%", 100 * own / all }' folded)"
	expect_match '<title>[a-z_0-9]+ \(kernel, .* fill="hsl\((19|2[0-2])[0-9],' graph.svg
	expect_match '<title>step[0-7]+ \([0-9].* fill="hsl\([0-9]{1,2},' graph.svg

	cp perf.data copy.data
	expect_error 'would be overwritten' perf-bpf report -i perf.data --flamegraph perf.data
	cmp perf.data copy.data
}

test_pager_and_colour_on_a_terminal_only() {
	needs script
	record_tree
	export TERM=xterm PERF_PAGER='sed s/^/paged:/'
	script -qec 'perf-bpf report -i perf.data' /dev/null </dev/null >terminal
	expect_match $'^paged: +\e\\[31m +33\\.33%' terminal
	NO_COLOR=1 script -qec 'perf-bpf report -i perf.data --no-pager' /dev/null </dev/null >plain
	expect_no_match $'paged|\e' plain
	ours report >file
	expect_no_match $'paged|\e' file
}

test_bad_options() {
	expect_error "cannot use 'sideways'" perf-bpf report -g sideways
	expect_error 'not a number from 0 to 100' perf-bpf report --percent-limit 5,5
	expect_error "'perf report' has more" perf-bpf report --tui
	expect_error 'only one of' perf-bpf report --folded --stats
	expect_error "unexpected argument 'x.data'" perf-bpf report x.data
	expect_error 'cannot open perf.data' perf-bpf report </dev/null
}
