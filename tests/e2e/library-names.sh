# shellcheck shell=bash
# A library may add any name under its own prefixes, and would then clash with one of ours.

readonly LIBBPF='libbpf_|(bpf_(object|program|map|link|linker)|btf|btf_(dump|ext))__'
readonly LIBBPF_RINGS='(ring|ring_buffer|user_ring_buffer|perf_buffer)__'
readonly LIBPERF='libperf_|(perf_(cpu_map|thread_map|evlist|evsel|mmap)|xyarray|fdarray)__'
readonly LIBTRACE='tracefs_|tep_'

# taken_names OBJECT...: the symbols that they define under those prefixes.
taken_names() {
	nm --defined-only --print-file-name "$@" >symbols
	grep -E " [A-Za-z] ($LIBBPF|$LIBBPF_RINGS|$LIBPERF|$LIBTRACE)" symbols || true
}

test_no_symbol_has_the_prefix_of_a_library() {
	local source objects=()
	# By source, since the build folder may hold objects of files that are gone.
	while read -r source; do
		objects+=("$BUILD/${source%.c}.o")
	done < <(cd "$TOP" && find builtin util -name '*.c' ! -name '*.bpf.c')
	taken_names "${objects[@]}" >taken
	expect_match ' T main$' symbols
	[[ ! -s taken ]] || fail "$(cat taken)"
}

test_such_a_symbol_is_noticed() {
	cc -x c -c -o names.o - <<-'EOF'
		static void ring__consume(void) {}
		void tracefs__open(void) { ring__consume(); }
		int perf_evsel__count, libbpf_log__level;
		void string__trim(void) {}
		void bpf__load(void) {}
	EOF
	taken_names names.o >taken
	expect_equal names "$(awk '{ print $NF }' taken | xargs)" \
		'libbpf_log__level perf_evsel__count ring__consume tracefs__open'
}
