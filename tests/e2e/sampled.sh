# shellcheck shell=bash
# SEC("perf_event") programs on sampled events, and counters in maps.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

readonly FAULTS=$WORKLOADS/faults

# Keeps the faults on every fourth page of the workload's area.
fault_filter() {
	program faults.o <<-EOF
		SEC("perf_event") int pick(struct bpf_perf_event_data *ctx) {
			return ctx->addr >> 32 == 5 && ctx->addr / $(getconf PAGESIZE) % 4 == 0;
		}
	EOF
}

test_a_program_gates_faults_in_children_too() {
	needs root
	fault_filter
	record -d -c 1 -e faults.o --attach pick=page-faults:u "$FAULTS" 400 3
	expect_no_match warning err
	expect_samples page-faults:u 400
	expect_equal "the first page" "$(stock script -F addr | grep -cw 500000000)" 4
	record -e page-faults/period=1,name=mine/ -e faults.o --attach pick=mine "$FAULTS" 400
	expect_equal events "$(stock evlist)" mine
	expect_samples mine 100
}

test_cpu_clock_is_the_default() {
	needs root
	program clock.o <<-'EOF'
		EVENTS(notes);
		struct note { u64 period; };
		const struct note *unused;
		SEC("perf_event") int none(struct bpf_perf_event_data *ctx) {
			struct note note = { ctx->sample_period };
			SEND(notes, note);
			return 0;
		}
	EOF
	record -F 2000 -e clock.o "$CALLS" 200000
	expect_match 'cpu-clock: 0 samples kept, 0 lost \(filtered out' err
	expect_equal periods "$(payloads bpf_output:notes | sort -u)" period=500000
}

test_events_that_cannot_take_a_program() {
	needs root
	fault_filter
	expect_error 'faults.o: program pick: "sched:sched_switch" is not one counter' \
		perf-bpf record -e faults.o --attach pick=sched:sched_switch true
	expect_error 'unknown event "cylces"' perf-bpf record -e faults.o --attach pick=cylces true
	expect_error 'modifiers belong on the event' perf-bpf record -e faults.o:u true
}

test_a_counter_in_a_map() {
	needs uprobes
	program read.o <<-'EOF'
		EVENTS(counter); EVENTS(notes);
		struct note { int err; bool counts; };
		const struct note *unused;
		ON_HIT int send(void *ctx) {
			struct bpf_perf_event_value value;
			struct note note = {};
			note.err = bpf_perf_event_read_value(&counter, BPF_F_CURRENT_CPU, &value, sizeof(value));
			note.counts = value.counter > 0;
			SEND(notes, note);
			return 0;
		}
	EOF
	record -e read.o/map:counter.event=cpu-clock/ "$CALLS" -t 2 -k 2 20
	expect_equal reads "$(payloads bpf_output:notes | uniq -c | xargs)" "100 err=0 counts=true"
	record -e cpu-clock/no-inherit,name=time/ -e 'read.o/map:counter.event[0]=time/' taskset -c 0 "$CALLS" 20
	expect_equal reads "$(payloads bpf_output:notes | uniq -c | xargs)" "20 err=0 counts=true"
	record -e read.o "$CALLS" 20
	expect_match 'the map counter has no counter' err
	expect_equal reads "$(payloads bpf_output:notes | uniq -c | xargs)" "20 err=-2 counts=false"
}

# hardware_attr COUNTER COMMAND...: what it first asks the kernel for, whether or not there is such a counter.
hardware_attr() {
	strace -f -v -o trace -e trace=perf_event_open "${@:2}" >out 2>err || true
	grep -m 1 "config=PERF_COUNT_HW_$1" trace |
		grep -oE '\b(type|config|sample_(freq|period)|freq|exclude_(user|kernel|hv)|precise_ip)=[A-Z_0-9]+|PERF_SAMPLE_(ADDR|DATA_SRC)' |
		xargs
}

test_hardware_attrs_are_those_of_perf() {
	local ours
	needs root strace slow
	export ASAN_OPTIONS=detect_leaks=0
	fault_filter
	ours=$(hardware_attr CACHE_MISSES perf-bpf record -d -F 999 -e faults.o --attach pick=cache-misses:upp true)
	[[ $ours == *precise_ip=2* ]]
	expect_equal sampled "$ours" "$(hardware_attr CACHE_MISSES perf record -d -F 999 -e cache-misses:upp true)"

	program read.o <<<'EVENTS(counter); ON_HIT int get(void *ctx) { return bpf_perf_event_read(&counter, 0); }'
	ours=$(hardware_attr BRANCH_MISSES perf-bpf stat -e read.o/map:counter.event=branch-misses:u/ true)
	[[ $ours == *exclude_kernel=1* ]]
	expect_equal counted "$ours" "$(hardware_attr BRANCH_MISSES perf stat -e branch-misses:u true)"
}
