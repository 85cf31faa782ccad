# shellcheck shell=bash
# Helpers for the tests of program output, of stat and of the examples.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# program FILE: compiles the source on stdin into FILE. The source can use perf-bpf.h and these
# macros:
#
#   ON_HIT, ON_CALL     the sections for the workload's function and for its system call
#   HIT, CALL           the argument of that function, and of that system call
#   EVENTS(name), RINGBUF(name, bytes), MAP(name, type, key, value, entries)
#   SEND(map, variable)
program() {
	{
		cat <<-EOF
			#include <perf-bpf.h>
			$(licence)
			#define ON_HIT SEC("$ON_HIT")
			#define ON_CALL SEC("$TRACEPOINT")
			#define HIT ((long)PT_REGS_PARM1((struct pt_regs *)ctx))
			#define CALL (((long *)ctx)[2])
			#define EVENTS(name) struct { __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY); } name SEC(".maps")
			#define RINGBUF(name, bytes) struct { __uint(type, BPF_MAP_TYPE_RINGBUF); \\
				__uint(max_entries, bytes); } name SEC(".maps")
			#define MAP(name, kind, k, v, entries) struct { __uint(type, BPF_MAP_TYPE_##kind); \\
				__uint(max_entries, entries); __type(key, k); __type(value, v); } name SEC(".maps")
			#define SEND(map, data) bpf_perf_event_output(ctx, &map, BPF_F_CURRENT_CPU, &data, sizeof(data))
		EOF
		cat
	} | compile_bpf "$1" "-I$TOP/include"
}

# Prints a C statement that uses the whole BPF stack. This kernel's limit is found by trial: it is
# 512 bytes, or more on the newest kernels.
fill_the_stack() {
	local size statement fits
	for ((size = 512; ; size *= 2)); do
		statement="asm volatile(\"*(u64 *)(r10 - $size) = r10\");"
		program stack.o <<<"ON_CALL int deep(void *ctx) { $statement return 0; }"
		perf-bpf check stack.o &>/dev/null || break
		fits=$statement
	done
	echo "$fits"
}

# notes FILE SECTION NUMBER [CONDITION]: compiles a program that sends NUMBER to the perf event
# array "notes" on each hit that meets CONDITION.
notes() {
	program "$1" <<-EOF
		PERF_BPF_DECLARE_TARGET();
		EVENTS(notes);
		struct note { long index; };
		PERF_BPF_PAYLOAD(notes, struct note);
		$2 int send(void *ctx) {
			struct note note = { $3 };
			if (${4:-1})
				SEND(notes, note);
			return 1;
		}
	EOF
}

# payloads EVENT [FILE]: prints the fields of each sample of EVENT, as stock perf shows them.
payloads() {
	stock script -i "${2:-perf.data}" -G -F trace:event,trace | sed -n "s/^ *$1: //p"
}

# start_bystander: starts a task outside the target, which runs the workload until the test ends.
start_bystander() {
	(while "$CALLS" 2000; do touch bystander-ran; done) &
	bystander=$!
	trap 'kill "$bystander" 2>/dev/null || true' EXIT
	eventually 60 test -e bystander-ran
}

# counted ARG...: runs perf-bpf stat, which must succeed. Its tables go to "out", its messages to
# "err".
counted() {
	expect_status 0 perf-bpf stat "$@"
}

# expect_json FILTER WANTED: the jq FILTER must give WANTED for the array of all lines in "out".
expect_json() {
	expect_equal "$1" "$(jq -cs "$1" out)" "$2"
}
