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

# Not by bpf_perf_event_read_value(), which Linux 6.12.122 allows no program to call.
before_cycles_in_a_map() {
	program read.o <<-'EOF'
		EVENTS(counter); EVENTS(notes);
		struct note { int err; bool grew; };
		PERF_BPF_PAYLOAD(notes, struct note);
		long last;
		ON_HIT int send(void *ctx) {
			long cycles = bpf_perf_event_read(&counter, BPF_F_CURRENT_CPU);
			struct note note = {};
			note.err = cycles < 0 ? cycles : 0;
			note.grew = cycles > last;
			last = cycles;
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
