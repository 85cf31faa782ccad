# shellcheck shell=bash
# What the tests of objects, their dialects and check share.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

licence() {
	echo 'char LICENSE[] SEC("license") = "GPL";'
}

# uapi_object FILE [CLANG_ARG]...: from the source on stdin, after the usual includes.
uapi_object() {
	{
		printf '#include <%s>\n' linux/bpf.h linux/ptrace.h stdbool.h bpf/bpf_helpers.h bpf/bpf_tracing.h
		licence
		cat
	} | compile_bpf "$@"
}

# c_source FILE: from the source on stdin, whose first line becomes the third.
c_source() {
	{ echo '#include <perf-bpf.h>' && licence && cat; } >"$1"
}

# Source for counting the runs of programs that keep no samples. They call tally(), which counts
# in the workload alone, and each return from hit() is kept as a sample of "tallied" for one count.
tally_source() {
	cat <<-EOF
		long tallies;
		static __always_inline int tally(void) {
			unsigned long comm[2] = {};
			bpf_get_current_comm(comm, sizeof(comm));
			tallies += comm[0] == 0x736c6c6163; /* "calls" */
			return 0;
		}
		SEC("uretprobe/$CALLS:hit") int tallied(void *ctx) { return tallies && tallies--; }
	EOF
}
