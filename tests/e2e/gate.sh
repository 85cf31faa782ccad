# shellcheck shell=bash
# Programs whose gates send their samples: those on tracepoints, and those on links.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

readonly SYSCALL_NR='__NR_sched_get_priority_max'

# one_in_seven FILE: keeps those of the workload's system calls.
one_in_seven() {
	program "$1" <<<'ON_CALL int pick(void *ctx) { return (u64)CALL % 7 == 0; }'
}

# raw_one_in_seven FILE SECTION: the same on the tracepoint that all system calls share.
raw_one_in_seven() {
	program "$1" <<-EOF
		#include <asm/unistd.h>
		SEC("$2") int BPF_PROG(pick, struct pt_regs *regs, long id) {
			u64 number = 1;
			bpf_probe_read_kernel(&number, sizeof(number), &PT_REGS_PARM1(regs));
			return id == $SYSCALL_NR && number % 7 == 0 ? 2 : 0;
		}
	EOF
}

test_a_tracepoint_program_gives_the_samples_that_the_kernel_would() {
	take_tracepoint
	one_in_seven a.o
	start_bystander
	record -g -e a.o -e "$TRACEPOINT/name=plain/" "$CALLS" 700
	expect_no_match 'warning|hidden' err
	expect_samples "$TRACEPOINT" 100
	expect_samples plain 700
	stock script -F trace:comm,pid,tid,event,trace,ip,sym,period >all.txt
	awk -v RS= -v name="$TRACEPOINT:" 'sub(name, "") { $1 = $1; print }' all.txt | sort >gated
	awk -v RS= 'sub("plain:", "") { $1 = $1; print }' all.txt | sort >plain
	expect_equal "samples that the plain event lacks" "$(comm -23 gated plain | wc -l)" 0
	expect_equal "stacks through the workload" "$(grep -c ' outer ' gated)" 100
	expect_clean_reading
}

test_programs_hide_nothing_from_each_other_or_from_other_tracers() {
	take_tracepoint
	one_in_seven a.o
	program b.o <<<'ON_CALL int none(void *ctx) { return 0; }
		ON_CALL int even(void *ctx) { return (u64)CALL % 2 == 0; }'
	record -e b.o perf record -q --buildid-mmap --no-bpf-event -o stock.data -e "$TRACEPOINT" \
		perf-bpf record -o inner.data -e a.o "$CALLS" 700
	expect_no_match warning err
	expect_samples "$TRACEPOINT" 350
	expect_samples "$TRACEPOINT" 700 stock.data
	expect_samples "$TRACEPOINT" 100 inner.data
}

# A program that fills its stack leaves none for a gate, and so acts as another tool's does.
full_stack() {
	program "$1" <<-EOF
		ON_CALL int full(void *ctx) {
			$(fill_the_stack)
			return (u64)CALL % 7 == 0;
		}
	EOF
}

test_a_program_without_room_for_a_gate_still_records() {
	take_tracepoint
	full_stack full.o
	record -e full.o "$CALLS" 700
	expect_match 'full runs without a gate, so the hits that it drops are hidden .*stack size' err
	expect_samples "$TRACEPOINT" 100
	expect_status 0 perf-bpf check full.o
	expect_match '^ +no gate +.*stack size' out
	# It is off when the command returns.
	record -e "$TRACEPOINT" "$CALLS" 10
	expect_no_match warning err
	expect_samples "$TRACEPOINT" 10
	record -e full.o -e "$TRACEPOINT/name=plain/" "$CALLS" 70
	expect_match 'plain: hits are missing from this event whenever the program full \(id [0-9]+\)' err
	expect_error 'target-only needs a gate' perf-bpf record -e full.o --target-only true
}

# We load the gates of an object that has a PROG_ARRAY ourselves.
test_the_verifier_says_why_it_refuses_a_gate_beside_a_prog_array() {
	take_tracepoint
	program full.o <<-EOF
		MAP(next, PROG_ARRAY, u32, u32, 1);
		ON_CALL int full(void *ctx) {
			$(fill_the_stack)
			return (u64)CALL % 7 == 0;
		}
	EOF
	expect_status 0 perf-bpf check full.o
	expect_match '^ +no gate +.*stack size' out
}

test_another_tools_program_hides_nothing_from_a_gate() {
	take_tracepoint
	full_stack full.o
	program all.o <<<'ON_CALL int all(void *ctx) { return 1; }'
	record -q -e full.o perf-bpf record -o inner.data -e all.o "$CALLS" 700
	expect_no_match warning err
	expect_samples "$TRACEPOINT" 700 inner.data
}

test_a_program_that_joins_a_plain_tracepoint_later_is_reported() {
	take_tracepoint
	full_stack full.o
	start_calls 700
	start_record -e "$TRACEPOINT" -p "$target"
	expect_no_match warning err
	perf-bpf record -q -o other.data -e full.o \
		sh -c 'rm go; until grep -q Captured err; do sleep 0.05; done'
	expect_exit "$recorder" 0
	expect_equal warnings "$(grep -c 'hits are missing from this event whenever the program full ' err)" 1
}

test_dynamic_strings_are_whole() {
	needs root
	local name
	name=$PWD/$(printf 'long%.0s' {1..60})
	cp /bin/true "$name"
	program a.o <<<'SEC("sched:sched_process_exec") int exec(void *ctx) { return 1; }'
	record -e a.o -e sched:sched_process_exec/name=plain/ env "$name"
	payloads sched:sched_process_exec >gated
	expect_match "^filename=$name pid=" gated
	expect_equal samples "$(<gated)" "$(payloads plain)"
	expect_equal execs "$(wc -l <gated)" 2
}

test_each_tracepoint_of_a_glob_keeps_its_name_and_format() {
	take_tracepoint
	program a.o <<<'SEC("syscalls:sys_*_sched_get_priority_max") int all(void *ctx) { return 1; }'
	record -e a.o "$CALLS" 3
	expect_equal entries "$(payloads "$TRACEPOINT" | xargs)" \
		"policy: 0x00000000 policy: 0x00000001 policy: 0x00000002"
	expect_equal results "$(payloads "${TRACEPOINT/enter/exit}" | xargs)" "0x0 0x63 0x63"
}

test_filters_mean_what_the_kernels_do() {
	take_tracepoint
	local filter wanted
	program a.o <<<'SEC("syscalls:sys_exit_sched_get_priority_max") int all(void *ctx) { return 1; }'
	while IFS=';' read -r wanted filter; do
		record -e a.o --filter "$filter" \
			-e "${TRACEPOINT/enter/exit}/name=plain/" --filter "$filter" "$CALLS" 5
		expect_no_match warning err
		expect_samples plain "$wanted"
		expect_samples "${TRACEPOINT/enter/exit}" "$wanted"
	done <<-'EOF'
		1;ret < 0
		3;ret == 99 || ret == -22
		2;ret & 2 && !(ret < 0) && comm ~ "c*l?s"
		0;comm == "call"
	EOF
	expect_error 'kernel refuses the filter' perf-bpf record -e a.o --filter 'nothing == 1' true
}

test_periods_thin_what_the_program_keeps() {
	take_tracepoint
	one_in_seven a.o
	record -e a.o/period=10/ taskset -c 0 "$CALLS" 700
	expect_equal samples "$(stock script -F period | uniq -c | xargs)" "10 10"
	record -e a.o/period=10/ --filter 'policy < 350' taskset -c 0 "$CALLS" 700
	expect_equal "filtered samples" "$(stock script -F period | uniq -c | xargs)" "5 10"
	record -e a.o/freq=1/ taskset -c 0 "$CALLS" 700
	expect_samples "$TRACEPOINT" 1
	counted --json -e a.o/period=10/ -e a.o --filter 'policy < 350' "$CALLS" 700
	expect_json '[.[0].events[].count]' '[100,50]'
}

test_a_tail_call_decides_for_a_caller_that_returns_zero() {
	take_tracepoint
	local debug
	for debug in -g -g0; do
		uapi_object a.o "$debug" <<-EOF
			struct { int type, key_size, value_size, max_entries; } next SEC("maps") =
				{ BPF_MAP_TYPE_PROG_ARRAY, 4, 4, 1 };
			SEC("$TRACEPOINT") int first(void *ctx) { bpf_tail_call(ctx, &next, 0); return 0; }
			SEC("!$TRACEPOINT") int second(unsigned long *ctx) { return ctx[2] % 7 == 0; }
		EOF
		record -e a.o/map:next.value=second/ "$CALLS" 700
		expect_no_match warning err
		expect_samples "$TRACEPOINT" 100
	done
}

test_the_wakeup_of_a_target_is_its_hit() {
	needs root
	program a.o <<<'SEC("sched:sched_waking") int all(void *ctx) { return 1; }'
	mkfifo wake
	# shellcheck disable=SC2016
	start_record -e a.o sh -c 'sh -c "exec 3<>wake; echo \$\$ >pid; read -r _ <&3"; :'
	eventually 60 test -s pid
	sleep 0.3
	echo >wake
	expect_exit "$recorder" 0
	stock script -F trace:pid,trace >wakeups
	expect_match "^ *$$ comm=sh pid=$(<pid) " wakeups
}

test_raw_tracepoints_keep_samples_at_their_place() {
	needs root
	local section
	for section in raw_tp/sys_enter tp_btf/sys_enter; do
		raw_one_in_seven a.o "$section"
		record -g -e a.o "$CALLS" 700
		expect_equal notices "$(grep -c 'its programs run for every task' err)" 1
		expect_samples perf_bpf_probe:pick 100
		expect_equal fields "$(payloads perf_bpf_probe:pick | grep -cE '^regs=0x[0-9a-f]+ id=[0-9]+$')" 100
		stock script -F ip,sym >stacks
		expect_no_match 'bpf_|__traceiter|ffff[0-9a-f]{12} .unknown' <(sed '/ __libc_start/,/^$/d' stacks)
		expect_equal "stacks through the workload" "$(grep -c ' outer$' stacks)" 100
		awk -v RS= '{ print $2 }' stacks | sort -u >innermost
		record -e a.o "$CALLS" 700
		expect_equal places "$(stock script -F ip,sym | awk '{ print $2 }' | sort -u)" "$(<innermost)"
		expect_clean_reading
	done
}

test_target_only_needs_no_change_to_the_source() {
	take_tracepoint
	program a.o <<-EOF
		long calls;
		ON_CALL int count(void *ctx) { __sync_fetch_and_add(&calls, 1); return 1; }
	EOF
	start_bystander
	counted --json -e a.o --target-only "$CALLS" -k 2 700
	expect_no_match 'whole machine|every task' err
	expect_json '[.[0].events[0].count, .[0].globals.calls]' '[2100,2100]'
	expect_error 'must follow the -e of a BPF object' perf-bpf stat --target-only -e a.o true
}

test_a_multi_probe_names_each_function() {
	needs uprobes
	local count=3
	perf-bpf check >support
	! grep -q '^uprobe.multi links *yes' support || count=5000
	many_functions "$count" many
	program a.o <<-EOF
		SEC("uprobe.multi/./many:f[0-9]*") int enter(void *ctx) { return 1; }
		SEC("uretprobe.multi/./many:f[0-9]*") int BPF_KRETPROBE(leave, int result) { return result == 2; }
	EOF
	record -e a.o ./many
	stock script -F event,ip,sym | awk '{ print $1, $3 }' | sort >got
	expect_equal entries "$(grep :enter: got)" "$(seq -f 'perf_bpf_probe:enter: f%g' 0 $((count - 1)) | sort)"
	expect_samples perf_bpf_probe:leave 1
	((count == 3)) || expect_match '^perf_bpf_probe:leave: f2$' got
}

test_twins_get_the_exact_skip() {
	needs root
	program a.o <<-EOF
		SEC("raw_tp/sched_process_exec") int raw(void *ctx) { return 1; }
		SEC("tp_btf/sched_process_exec") int typed(void *ctx) { return 1; }
		SEC("tp/sched/sched_process_exec") int classic(void *ctx) { return 1; }
		SEC("raw_tp/sched_process_exit") int alone(void *ctx) { return 0; }
	EOF
	record -e a.o true
	expect_match 'counted twice: typed and raw both run at sched_process_exec' err
	expect_match 'give --skip raw,classic$' err
	record -e a.o --skip raw,classic true
	expect_no_match twice err
	expect_samples perf_bpf_probe:typed 1
}

test_skip_missing_leaves_out_what_the_kernel_lacks() {
	needs uprobes
	program a.o <<-EOF
		SEC("kprobe/no_such_function") int probe(void *ctx) { return 1; }
		SEC("fentry/no_such_function") int entry(void *ctx) { return 1; }
		SEC("tp/no/such_event") int point(void *ctx) { return 1; }
		SEC("raw_tp/no_such_event") int raw(void *ctx) { return 1; }
		ON_HIT int here(void *ctx) { return 1; }
	EOF
	expect_status 1 perf-bpf record -e a.o true
	record -e a.o --skip-missing "$CALLS" 7
	expect_equal "left out" "$(sed -n 's/^perf-bpf: a.o: \(.*\) is left out: .*/\1/p' err | sort | xargs)" \
		"entry point probe raw"
	expect_samples perf_bpf_probe:hit 7
	program b.o <<<'SEC("uprobe/./no-file:f") int user(void *ctx) { return 1; }'
	expect_error no-file perf-bpf record -e b.o --skip-missing true
}
