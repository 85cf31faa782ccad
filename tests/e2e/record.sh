# shellcheck shell=bash
# Programs on uprobes and tracepoints, and the file that stock perf reads.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

test_one_call_in_seven() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	expect_status 0 perf bpf record -g --event hit.o "$CALLS" 700
	expect_match '^\[ perf bpf record: perf_bpf_probe:hit: 100 samples kept, 0 lost, 700 hits \]$' err
	expect_match '^\[ perf bpf record: Captured and wrote [0-9.]+ MB perf.data \(100 samples\) \]$' err
	expect_equal "other messages" "$(grep -v '^\[ perf bpf record: ' err)" ''
	expect_samples perf_bpf_probe:hit 100
	expect_clean_reading
	expect_equal events "$(grep -vc '^#' evlist.txt)" 1
	expect_match '^perf_bpf_probe:hit: type: 2.* sample_type: IP\|TID\|TIME\|CALLCHAIN\|CPU\|PERIOD\|RAW,' evlist.txt
	expect_equal frames "$(grep -c ' outer+0x' script.txt)" 100
	expect_match "^# cmdline : .*perf-bpf record -g --event hit.o $CALLS 700" header.txt
	expect_match "^$(readelf -n "$CALLS" | awk '/Build ID/ { print $3 }') $CALLS\$" buildids.txt
	expect_match '/libc.so.6$' buildids.txt
	expect_equal mode "$(stat -c %a perf.data)" 600
}

test_any_result_but_zero_keeps_the_sample() {
	needs uprobes
	take_tracepoint
	object even.o "$ON_HIT" 'PT_REGS_PARM1(regs)' "uprobe/$CALLS:hit" 'PT_REGS_PARM1(regs) & 64' \
		"exec=$CALLS;negative=hit number" -2 "$TRACEPOINT" 'words[2] << 25'
	record -e even.o "$CALLS" 256
	expect_samples perf_bpf_probe:hit 255
	expect_samples perf_bpf_probe:program1 128
	expect_samples perf_bpf_probe:negative 256
	expect_samples "$TRACEPOINT" 254
}

test_nine_threads_after_twenty_children() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	record -e hit.o "$CALLS" -t 8 -c 20 700
	expect_samples perf_bpf_probe:hit 900
}

# On one CPU the kernel swaps a parent's events with its child's: see util/compat/context-swap.h.
test_a_descendant_keeps_its_probes_when_its_children_exit() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	record -e hit.o taskset -c 0 sh -c '"$@"; true' sh "$CALLS" -t 8 -c 20 -k 5 700
	expect_samples perf_bpf_probe:hit 1400
}

test_tracepoint_with_kernel_and_user_frames() {
	take_tracepoint
	object tp.o "$TRACEPOINT" "$TRACEPOINT_1_IN_7"
	record -g -e tp.o,sched:sched_process_exit "$CALLS" -t 8 -c 20 700
	expect_no_match warning err
	expect_samples "$TRACEPOINT" 900
	expect_samples sched:sched_process_exit 29
	expect_clean_reading
	expect_equal "last calls" "$(grep -c 'policy: 0x000002b5' script.txt)" 9
	expect_equal "kernel frames" "$(grep -c ' do_exit+0x.*kernel.kallsyms' script.txt)" 29
}

test_a_tracepoint_program_hides_nothing_from_the_next_run() {
	take_tracepoint
	object none.o "$TRACEPOINT" 0
	record -e none.o "$CALLS" 10
	expect_match '0 samples kept, 0 lost \(filtered out, or hit only outside the target\)' err
	record -e "$TRACEPOINT" "$CALLS" 10
	expect_no_match warning err
	expect_samples "$TRACEPOINT" 10
}

test_several_programs_and_objects() {
	needs uprobes
	object a.o "$ON_HIT" "$HIT_1_IN_7" "$ON_HIT%return" 'PT_REGS_RC(regs) < 5' "$ON_HIT" 1
	object b.o "exec=$CALLS;perf_bpf_probe:hit=outer" 1
	record -e a.o -e b.o "$CALLS" 70
	expect_match '^perf-bpf: the name hit is used twice.* perf_bpf_probe:hit_1$' err
	expect_samples perf_bpf_probe:hit 10
	expect_samples perf_bpf_probe:hit_1 70
	expect_samples perf_bpf_probe:hit_2 1
	expect_samples perf_bpf_probe:hit__return 5
	expect_clean_reading
}

test_an_offset_into_a_function() {
	needs uprobes objdump
	local start second
	read -r start second < <(objdump -d --no-show-raw-insn --disassemble=hit "$CALLS" |
		awk -F: '/^ +[0-9a-f]+:/ && n++ < 2 { printf "%s", $1 } END { print "" }')
	object hit.o "force=yes;$ON_HIT+$((16#$second - 16#$start))" 1
	record -e hit.o "$CALLS" 7
	stock script -F sym,symoff,ip >script.txt
	expect_equal samples "$(grep -c " hit+$(printf %#x $((16#$second - 16#$start)))\$" script.txt)" 7
}

test_long_names_stay_apart() {
	needs uprobes
	local long
	long=$(printf 'n%.0s' {1..100})
	object long.o "exec=$CALLS;${long}a=hit" 1 "exec=$CALLS;${long}b=outer" 1
	record -e long.o "$CALLS" 7
	expect_samples "perf_bpf_probe:${long}a" 7
	expect_samples "perf_bpf_probe:${long}b" 1
}

test_paths_with_spaces_commas_and_hashes() {
	needs uprobes
	mkdir 'my dir,#1'
	cp "$CALLS" 'my dir,#1/calls'
	object 'my dir,#1/a filter.o' "exec=$PWD/my dir,#1/calls;hit=hit" "$HIT_1_IN_7"
	record -e 'cpu-clock, my dir,#1/a filter.o' './my dir,#1/calls' 700
	expect_samples perf_bpf_probe:hit 100
}

test_our_own_calls_are_not_counted() {
	needs uprobes
	local libc
	libc=$(ldd "$CALLS" | awk '/libc\.so/ { print $3 }')
	object libc.o "exec=$libc;poll=poll" 1 "exec=$libc;exec=execve" 1 "exec=$libc;seek=lseek" 1
	record -e libc.o "$CALLS" -n 30 5
	expect_match 'poll: 0 samples kept, 0 lost, 0 hits \(never hit\)' err
	expect_match 'exec: 0 samples kept, 0 lost, 0 hits \(never hit\)' err
	expect_samples perf_bpf_probe:seek 5
}

test_no_samples_are_explained() {
	needs uprobes
	object none.o "$ON_HIT" 0 "exec=$CALLS;unused=never_called" 1
	record -e none.o "$CALLS" 70
	expect_match 'hit: 0 samples kept, 0 lost, 70 hits \(hit, and filtered out\)' err
	expect_match 'unused: 0 samples kept, 0 lost, 0 hits \(never hit\)' err
	uapi_object feeds.o <<<"long n; SEC(\"$ON_HIT\") int count(void *ctx) { n++; return 0; }"
	record -e feeds.o "$CALLS" 70
	expect_match '70 hits \(the program returns 0, and only feeds maps or outputs\)' err
}

test_probes_show_in_perf_probe_and_go_away() {
	needs uprobes
	object hit.o "exec=$CALLS;listed$$=hit" 1
	record -e hit.o perf --no-pager probe -l
	expect_match "perf_bpf_probe_[0-9a-f]+:listed$$_[0-9a-f]+ +\(on hit.* in $CALLS\)" out
	eventually 20 no_probe_named "listed$$"
}

test_pipe() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	local flag
	for flag in -q -z; do
		perf-bpf record "$flag" -g -o - -e hit.o,sched:sched_process_exit \
			sh -c 'echo noise; exec "$@"' sh "$CALLS" 700 2>err | stock script -i - >script.txt
		expect_match '^noise$' err
		expect_equal samples "$(grep -c ' perf_bpf_probe:hit: (' script.txt)" 100
		expect_equal frames "$(grep -c ' outer$' script.txt)" 100
		expect_equal exits "$(grep -c 'sched:sched_process_exit: comm=calls' script.txt)" 1
	done
}

test_compression() {
	needs uprobes
	object hit.o "$ON_HIT" 1
	record -g -o plain.data -e hit.o "$CALLS" 20000
	record -g -z -e hit.o "$CALLS" 20000
	expect_samples perf_bpf_probe:hit 20000
	(($(stat -c %s perf.data) * 5 < $(stat -c %s plain.data)))
	expect_clean_reading
	expect_match '^# compressed : Zstd, level = 1, ratio = [1-9]' header.txt
}

test_dwarf_stacks() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	record --call-graph dwarf,4096 -e hit.o "$CALLS" 70
	stock script --no-inline -F ip,sym | awk 'NF { printf "%s ", $2 } !NF { print "" }' >stacks
	expect_equal stacks "$(grep -c '^hit inner outer run_thread lead main ' stacks)" 10
}

test_quiet_and_verbose() {
	needs uprobes
	object hit.o "$ON_HIT" 1
	record -q -e hit.o "$CALLS" 1
	[[ ! -s err ]]
	record -v -e hit.o "$CALLS" 1
	expect_match "perf_bpf_probe:hit at hit: p:perf_bpf_probe_[0-9a-f]+/hit_[0-9a-f]+ $CALLS:0x" err
}

test_a_recording_resolves_after_a_rebuild() {
	needs uprobes
	cp "$CALLS" program
	object hit.o "exec=$PWD/program;hit=hit" "$HIT_1_IN_7"
	record -N -g -e hit.o ./program 7
	[[ ! -e $HOME/.debug ]]
	record -g -e hit.o ./program 70
	cp /bin/true program
	stock script >script.txt
	expect_equal frames "$(grep -c ' outer+0x' script.txt)" 10
	cmp "$CALLS" "$HOME/.debug$PWD"/program/*/elf
	expect_match ' _stext$' "$HOME/.debug/[kernel.kallsyms]"/*/kallsyms
}

test_two_builds_at_one_path_keep_their_own_names() {
	take_tracepoint
	local name
	for name in first second; do
		cc -O1 -g -fno-omit-frame-pointer -pthread -D_GNU_SOURCE "-Douter=$name" -o "$name" \
			"$TOP/tests/workloads/calls.c"
	done
	record -g -e "$TRACEPOINT" sh -c \
		'mv first program; ./program -n 100 5; mv second program; ./program -n 100 3'
	stock script >script.txt
	expect_equal first "$(grep -c ' first+0x' script.txt)" 5
	expect_equal second "$(grep -c ' second+0x' script.txt)" 3
}

test_a_probe_in_a_file_that_never_runs() {
	needs uprobes
	cp "$CALLS" copy
	ln -s "$CALLS" link
	object hit.o "exec=$CALLS;unused=never_called" 1
	record -e hit.o ./copy 7
	expect_match "^hint: perf_bpf_probe:unused is in $CALLS, which the workload was not seen to load" err
	record -e hit.o ./link 7
	expect_no_match hint err
}
