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
