# shellcheck shell=bash
# Globals that BTF has in the wrong section, and maps whose sizes their own loader would set.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

# Clang 14 says in BTF that a zeroed "struct padded" is in .data, and puts it into .bss.
# padded_object FILE DECLARATIONS
padded_object() {
	program "$1" <<-EOF
		struct padded { union { char c; long l; } on; u32 n; };
		$2
		struct padded first = { 0 };
		static volatile struct padded second = { 0 };
		ON_HIT int tally(void *ctx) { first.n++; second.n += 2; return 0; }
	EOF
}

test_a_global_is_where_its_symbol_is() {
	needs uprobes jq
	padded_object beside.o 'u64 zeroed, limit = 1000, other = 7;'
	counted --json -e beside.o --set first.n=100 --set second.n=200 "$CALLS" 5
	expect_json '.[].globals | [.zeroed, .limit, .other, .first.on_l, .first.n, .second.on_l, .second.n]' \
		'[0,1000,7,0,105,0,210]'

	# BTF has no .bss here, and the ELF has no .data.
	padded_object alone.o ''
	counted --json -e alone.o --set second.n=200 "$CALLS" 5
	expect_json '.[].globals | [.first.n, .second.n]' '[5,210]'
}

sizeless_object() {
	program sizeless.o <<-'EOF'
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); } stacks SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); __uint(map_flags, BPF_F_STACK_BUILD_ID);
			__uint(max_entries, 8); } ids SEC(".maps");
		struct key { u32 pid; int stack; long number; };
		struct { __uint(type, BPF_MAP_TYPE_HASH); __type(key, struct key); __type(value, u32); } seen SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_RINGBUF); } ring SEC(".maps");
		unsigned int SEC("maps") old[4] = { BPF_MAP_TYPE_ARRAY, 4, 4, 1 };
		u32 one = 1;
		ON_HIT int tally(void *ctx) {
			struct key key = { bpf_get_current_pid_tgid() >> 32,
				bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK), HIT };
			bpf_map_update_elem(&seen, &key, &one, BPF_ANY);
			return 0;
		}
	EOF
}

test_maps_are_sized_on_the_command_line() {
	local sizes=(--map-size seen=1 --map-size 'seen = 0x14' --map-size ring=1M)
	needs uprobes jq
	sizeless_object
	expect_error 'the map seen has no size' perf-bpf stat -e sizeless.o true
	expect_match '^hint: .*--map-size seen=N' err

	counted --json -e sizeless.o "${sizes[@]}" "$CALLS" 30
	expect_json '.[].maps.seen | [length, ([.[].key.stack[0] | sub("\\+.*"; "")] | unique)]' '[20,["hit"]]'
	expect_match 'the map seen was full.*--map-size seen=N' err

	expect_status 0 perf-bpf check sizeless.o "${sizes[@]}" --map-size old=9
	expect_match '^  map stacks: stack_trace, 16384 entries, key of 4 bytes, value of 1016 bytes$' out
	expect_match '^  map ids: stack_trace, 8 entries, key of 4 bytes, value of 4064 bytes$' out
	expect_match '^  map ring: ringbuf, 1048576 ' out
	expect_match '^  map old: array, 9 entries' out
}

test_bad_sizes() {
	local size message
	sizeless_object
	while IFS='|' read -r size message; do
		expect_error "$message" perf-bpf record -e sizeless.o --map-size "$size" touch ran
	done <<-'EOF'
		seen|--map-size: "seen" is not NAME=ENTRIES
		seen=0|^perf-bpf: sizeless.o: --map-size seen: "0" is not a whole number from 1 to 4294967295
		seen=4G|"4G" is not a whole number from 1
		seen=-1|"-1" is not a whole number from 1
		ring=3G|a ring buffer can have at most 2G
		sen=5|^hint: it has .*seen.*old$
		.data=5|the object has no such map
	EOF
	expect_error '--map-size: must follow the -e of a BPF object' perf-bpf record --map-size a=1 true
	[[ ! -e ran ]]
}

# The same path leads to nothing outside.
test_stacks_of_a_target_in_another_mount_namespace_have_names() {
	needs uprobes jq unshare
	program stacks.o <<-'EOF'
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); } stacks SEC(".maps");
		struct key { u32 pid; int user_stack, kernel_stack; };
		MAP(seen, HASH, struct key, u32, 8);
		ON_CALL int tally(void *ctx) {
			struct key key = { bpf_get_current_pid_tgid() >> 32,
				bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK), bpf_get_stackid(ctx, &stacks, 0) };
			u32 one = 1;
			bpf_map_update_elem(&seen, &key, &one, BPF_ANY);
			return 1;
		}
	EOF
	take_tracepoint
	mkdir inside
	unshare -m sh -c 'mount -t tmpfs none inside && cp "$0" inside && exec inside/calls -w go -s stay 1' "$CALLS" &
	target=$!
	eventually 60 test -e go
	counted --json -e stacks.o -p "$target" sh -c 'rm go; until [ -e stay ]; do sleep 0.01; done'
	expect_json ".[].maps.seen[].key | select(.pid == $target) |
		[any(.user_stack[]; startswith(\"outer+0x\")), any(.kernel_stack[]; test(\"^(do|el0)_s.*\\\\+0x\"))]" '[true,true]'
}
