# shellcheck shell=bash
# What the tests of programs' output, of stat and of the examples share.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# program FILE: compiles the source on stdin, after perf-bpf.h and some shorthand.
#
#   ON_HIT, ON_CALL     the sections for the workload's function and for its system call
#   HIT, CALL           the number that each was called with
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

# Prints a statement that uses all the stack that this kernel gives a program. That is 512 bytes,
# or more on the newest kernels.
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

# notes FILE SECTION NUMBER [CONDITION]: sends each call's number to the array "notes".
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

# payloads EVENT [FILE]: what stock perf prints for each of its samples.
payloads() {
	stock script -i "${2:-perf.data}" -G -F trace:event,trace | sed -n "s/^ *$1: //p"
}

# start_bystander: a task outside the target that makes the workload's calls until the test ends.
start_bystander() {
	(while "$CALLS" 2000; do touch bystander-ran; done) &
	bystander=$!
	trap 'kill "$bystander" 2>/dev/null || true' EXIT
	eventually 60 test -e bystander-ran
}

# counted ARG...: stat must succeed. Its tables are in "out", and its messages in "err".
counted() {
	expect_status 0 perf-bpf stat "$@"
}

# expect_json FILTER WANTED: over all the lines of "out".
expect_json() {
	expect_equal "$1" "$(jq -cs "$1" out)" "$2"
}
