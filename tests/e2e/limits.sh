# shellcheck shell=bash
# Input past a stated limit is refused at once, and in little memory.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# refused_cheaply REGEX OBJECT: ASan reserves terabytes, so it gets only the cap on time.
refused_cheaply() {
	local caps=(--cpu=5)
	[[ $(ldd "$BUILD/perf-bpf") == *libasan* ]] || caps+=("--as=$((200 << 20))")
	expect_error "$1" prlimit "${caps[@]}" perf-bpf record -e "$2" true
}

test_object_size() {
	truncate -s 100G huge.o
	refused_cheaply 'limit of 256 MiB' huge.o
}

test_programs() {
	needs slow
	printf 'SEC("a:b") int f%d(void *ctx) { return 1; }\n' {1..4097} | uapi_object many.o -g0
	refused_cheaply 'more than 4096 programs' many.o
}

test_name_length() {
	object long.o "$(printf 'n%.0s' {1..201})=f" 1
	refused_cheaply 'over 200 characters' long.o
}

test_sites_of_a_glob() {
	needs uprobes
	object all.o 'exec=libc.so.6;all=*' 1
	refused_cheaply 'more than 1000 places' all.o
}

test_type_nesting() {
	needs uprobes
	uapi_object deep.o <<-SOURCE
		struct deep { $(printf 'struct { %.0s' {1..40}) int x; $(printf '} in; %.0s' {1..40}) } *unused;
		struct { __uint(type, BPF_MAP_TYPE_RINGBUF); __uint(max_entries, 4096); } out SEC(".maps");
		SEC("$ON_HIT") int f(void *ctx) { long x = 0; return bpf_ringbuf_output(&out, &x, 8, 0); }
	SOURCE
	refused_cheaply 'nested more than 16 deep' deep.o
}
