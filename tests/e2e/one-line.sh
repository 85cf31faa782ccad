# shellcheck shell=bash disable=SC2016
# Section names as events, with no object and no compiler.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

test_every_spelling_keeps_every_hit() {
	needs uprobes
	take_tracepoint
	record --clang-path /nonexistent -F 1 \
		-e "uprobe/$CALLS:hit number" -e "u:$CALLS:\"inner\" n=\$arg1,ur:$CALLS:hit \$retval" \
		-e "exec=$CALLS;named=hit number" -e "uprobe.multi/$CALLS:out*" \
		-e "tracepoint:$TRACEPOINT" "$CALLS" 70
	expect_no_match 'warning|hint' err
	expect_clean_reading
	expect_equal samples "$(awk '{ print $5 }' script.txt | sort | uniq -c | xargs)" \
		"70 perf_bpf_probe:hit: 70 perf_bpf_probe:hit__return: 70 perf_bpf_probe:inner: \
70 perf_bpf_probe:named: 1 perf_bpf_probe:out: 70 $TRACEPOINT:"
	expect_match 'probe:hit: .* number=69$' script.txt
	expect_match 'probe:inner: .* n=69$' script.txt
	expect_match 'probe:hit__return: .* retval=69$' script.txt
}

test_filters_and_terms() {
	needs uprobes
	start_bystander
	record -c 1000 -e "uprobe/$CALLS:hit number" --filter 'number >= 60' \
		-e "uprobe/$CALLS:inner/period=10,call-graph=fp/" -e rt:sys_enter --filter 'id == 0x7fff' \
		"$CALLS" -k 1 70
	expect_samples perf_bpf_probe:hit 20
	expect_match 'sys_enter: 0 samples kept, 0 lost \(--filter matched none' err
	stock evlist -v >evlist.txt
	expect_match 'probe:inner:.* sample_freq }: 10,.*CALLCHAIN' evlist.txt
	expect_error 'no such field, at "nuber > 1"' perf-bpf check "uprobe/$CALLS:hit number" --filter 'nuber > 1'
	expect_match 'the fields are __probe_ip, number, common_pid' err
	expect_error 'no such field' perf-bpf record -e tp_btf/sys_enter --filter 'di == 1' true
	expect_match 'the fields are regs, id, common_pid' err
	expect_error 'refuses the filter' perf-bpf record -e "$TRACEPOINT" --filter 'polcy == 1' true
	expect_match 'the fields are __syscall_nr, policy' err
	expect_error 'refuses the filter' perf-bpf record -e "$TRACEPOINT" --filter 'policy > 1 and policy < 3' true
	expect_match '^hint: && or \|\| is missing, at "and policy' err
	expect_error 'refuses the filter' perf-bpf record -e "$TRACEPOINT" --filter 'comm == sh' true
	expect_match '^hint: a string needs quotes' err
}

test_options_apply_to_each_event_of_a_list() {
	needs uprobes
	counted --json -e "u:$CALLS:outer" -e "u:$CALLS:hit n=number,faults,u:$CALLS:inner n=number" \
		--filter 'n < 7' --slower-than 0 -e "u:$CALLS:hit,u:$CALLS:inner" --slower-than 100s "$CALLS" 70
	expect_json '.[0].events | map(select(.name != "faults").count)' '[1,7,7,0,0]'
}

test_markers_with_arguments() {
	needs uprobes
	record -e "usdt:$WORKLOADS/marked:step" -e "usdt/$WORKLOADS/marked:marked:step low=arg1:u8" \
		"$WORKLOADS/marked" 300
	expect_equal own "$(payloads sdt_marked:step | sed -n '$s/.* //p')" arg1=299
	expect_equal asked "$(payloads sdt_marked:step_1 | sed -n '$s/.* //p')" low=43
	expect_samples sdt_marked:step_1 300
	expect_error 'step has no variable arg2' perf-bpf check "usdt/$WORKLOADS/marked:step arg2"
}

test_numbered_parameters_need_no_dwarf() {
	needs uprobes
	objcopy --strip-debug "$CALLS" bare
	record -e 'uprobe/./bare:hit $arg1:s32' ./bare 3
	expect_equal field "$(payloads perf_bpf_probe:hit | sed -n '$s/.* //p')" arg1=2
	expect_error 'only the first [68] parameters' perf-bpf check 'uprobe/./bare:hit $arg9'
	expect_error 'hit has 1 parameter$' perf-bpf check "uprobe/$CALLS:hit \$arg2"
}

test_stat_has_a_row_for_each_function() {
	needs uprobes
	start_bystander
	counted --json -e "uprobe/$CALLS:[inh][nei][nvt]* number" --filter 'number < 7' \
		-e "uretprobe/$CALLS:[io]*er" "$CALLS" -t 1 70
	expect_json '.[0].events | map("\(.name[15:]) \(.count)") | sort' \
		'["hit 14","inner 14","inner__return 140","never_called 0","outer__return 2"]'
}

test_source_on_stdin() {
	needs uprobes
	c_source filter.c <<<"SEC(\"$ON_HIT\") int hit(struct pt_regs *regs) { return $HIT_1_IN_7; }"
	record -e - "$CALLS" 70 < <(cat filter.c)
	expect_samples perf_bpf_probe:hit 10
	expect_error 'stdin: there is no C source on it' perf-bpf record -e - true </dev/null
}

test_a_file_that_looks_like_a_probe_is_a_file() {
	needs uprobes
	mkdir uprobe
	object uprobe/a:b.o "$ON_HIT" "$HIT_1_IN_7"
	record -e uprobe/a:b.o "$CALLS" 70
	expect_samples perf_bpf_probe:hit 10
	expect_error 'uprobe/gone.o: .*No such file' perf-bpf check uprobe/gone.o
}

test_mistakes() {
	expect_error 'fentry takes no ARGs' perf-bpf check 'fentry/vfs_read count'
	expect_error 'takes no block of actions' perf-bpf check 'kprobe:vfs_read { @ = count(); }'
	expect_error 'no variable arg0' perf-bpf check "uprobe:$CALLS:hit arg0"
	expect_match 'the first is \$arg1' err
	expect_error 'term overwrite: "maybe" is neither yes, no nor a number' \
		perf-bpf record -e faults/overwrite=maybe/ true
	expect_error 'does not say what to probe' perf-bpf check kprobe/
	expect_error 'is not FILE:FUNCTION' perf-bpf check uprobe:malloc
	expect_error 'only a return probe has \$retval' perf-bpf check "uprobe/$CALLS:hit \$retval"
	expect_error 'must follow the -e of a BPF object' perf-bpf check "uprobe/$CALLS:hit" --set a=1
}

test_stat_has_a_row_for_each_function_of_a_multi_probe() {
	local rows='[{"name":"hit","count":140},{"name":"inner","count":140}]'
	needs uprobes
	start_bystander
	counted --json -e "uprobe.multi/$CALLS:[hin][ine][tnv]*" "$CALLS" -t 1 70
	perf-bpf check >support
	grep -q '^uprobe.multi links *yes' support || rows='[]'
	expect_json '.[0].events[0] | [.count, (.functions // [] | sort_by(.name))]' "[280,$rows]"
}
