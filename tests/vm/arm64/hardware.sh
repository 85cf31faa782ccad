# shellcheck shell=bash
# Hardware events, on the cycle counter that QEMU emulates for arm64. It counts nanoseconds.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

guest_cycles_is_the_default() {
	record -F 200 "$CALLS" 20000
}
check_cycles_is_the_default() {
	stock evlist -v >evlist.txt
	expect_match '^cycles' evlist.txt
	stock script -F comm,event >samples
	expect_match '^ *calls +cycles' samples
}

# How often the counter overflows varies, so the program counts its runs, and keeps every third.
before_a_program_gates_cycles() {
	program third.o <<-'EOF'
		u64 runs;
		SEC("perf_event") int pick(struct bpf_perf_event_data *ctx) {
			return ctx->sample_period == 2000000 && ++runs % 3 == 0;
		}
	EOF
}
guest_a_program_gates_cycles() {
	record --maps -c 2000000 -e third.o --attach pick=cycles "$CALLS" 50000
}
check_a_program_gates_cycles() {
	local runs
	runs=$(awk '$1 == "runs" { print $2 }' out)
	((runs >= 3))
	expect_samples cycles $((runs / 3))
}

before_cycles_in_a_map() {
	program read.o <<-'EOF'
		EVENTS(counter); EVENTS(notes);
		struct note { int err; bool grew; };
		PERF_BPF_PAYLOAD(notes, struct note);
		u64 last;
		ON_HIT int send(void *ctx) {
			struct bpf_perf_event_value value;
			struct note note = {};
			note.err = bpf_perf_event_read_value(&counter, BPF_F_CURRENT_CPU, &value, sizeof(value));
			note.grew = value.counter > last;
			last = value.counter;
			SEND(notes, note);
			return 0;
		}
	EOF
}
guest_cycles_in_a_map() {
	record -e read.o/map:counter.event=cycles/ taskset -c 1 "$CALLS" 100
}
check_cycles_in_a_map() {
	expect_equal reads "$(payloads bpf_output:notes | uniq -c | xargs)" "100 err=0 grew=true"
}
