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
