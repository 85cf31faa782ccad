# shellcheck shell=bash
# Maps in SEC("maps"), and the terms that fill maps and limit events.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# Keeps a hit if table[number % 7] is set. The other maps make sure that none is taken for another.
# legacy_object FILE STORAGE MORE_FIELDS [CLANG_ARG]...
legacy_object() {
	uapi_object "$1" "${@:4}" <<-EOF
		struct old_def { unsigned int type, key_size, value_size, max_entries $3; };
		$2 struct old_def SEC("maps") decoy = { BPF_MAP_TYPE_ARRAY, 4, 8, 1 };
		$2 struct old_def SEC("maps") table = { BPF_MAP_TYPE_ARRAY, 4, 2, 7 };
		$2 struct old_def SEC("maps") hashed = { BPF_MAP_TYPE_HASH, 4, 4, 9 };
		$2 struct old_def SEC("maps") wide = { BPF_MAP_TYPE_ARRAY, 4, 12, 9 };
		#ifdef MIXED
		struct { __uint(type, BPF_MAP_TYPE_ARRAY); __uint(max_entries, 1);
			__type(key, int); __type(value, int); } lowest SEC(".maps");
		#else
		#define lowest decoy
		#endif
		static __attribute__((noinline)) int look_up(int key) {
			short *wanted = bpf_map_lookup_elem(&table, &key);
			return wanted && *wanted;
		}
		SEC("$ON_HIT") int hit(struct pt_regs *regs) {
			int zero = 0, *from = bpf_map_lookup_elem(&lowest, &zero);
			return from && (int)PT_REGS_PARM1(regs) >= *from && look_up(PT_REGS_PARM1(regs) % 7) &&
				!bpf_map_lookup_elem(&hashed, &zero) && bpf_map_lookup_elem(&wide, &zero);
		}
	EOF
}

test_with_and_without_btf() {
	needs uprobes perf
	legacy_object btf.o '' ', flags'
	legacy_object bare.o '' '' -g0
	legacy_object static.o static ', flags, inner, node'
	legacy_object static-bare.o static ', flags' -g0
	local file events=()
	for file in btf bare static static-bare; do
		events+=(-e "$file.o/map:table.value[0,3...4]=1/")
	done
	record "${events[@]}" "$CALLS" 700
	for file in hit hit_1 hit_2 hit_3; do
		expect_samples "perf_bpf_probe:$file" 300
	done
}

test_beside_new_maps() {
	needs uprobes perf
	legacy_object mixed.o static ', flags' -DMIXED
	record -e 'mixed.o/map:table.value[0x6]=1,map:lowest.value=350/' "$CALLS" 700
	expect_samples perf_bpf_probe:hit 50
}

test_values_apply_in_order() {
	needs uprobes perf slow
	legacy_object a.o '' ''
	record -e 'a.o/map:table.value[all]=-1,map:table.value[1...5]=0, map:table.value[ 2 ]=0xffff/' "$CALLS" 70
	expect_samples perf_bpf_probe:hit 30
}

test_bad_terms() {
	legacy_object a.o '' ', flags' -DMIXED
	local term message
	while IFS='|' read -r term message; do
		expect_error "$message" perf-bpf record -e "a.o/$term/" true
	done <<-'EOF'
		map:table.value=65536|"65536" is not a whole number from -32768 to 65535
		map:lowest.value=3000000000|not a whole number from -2147483648 to 2147483647
		map:table.value[7]=1|the map table has 7 entries, so no index 7
		map:table.value[3...1]=1|the range 3...1 runs backwards
		map:table.value[0..2]=1|"0..2" is not an index
		map:table.values=1|term map:table.values: cannot read it
		map:tabel.value=1|a.o: map:tabel.value: the object has no such map
		map:hashed.value=1|only an array takes values, and this map's type is hash
		map:wide.value=1|values have 12 bytes, not 1, 2, 4 or 8
		nr=0|term nr: "0" is not a positive whole number
	EOF
	[[ ! -e perf.data ]]
}

test_a_field_of_unknown_meaning_is_refused() {
	uapi_object a.o <<-EOF
		unsigned int SEC("maps") pinned[7] = { BPF_MAP_TYPE_ARRAY, 4, 4, 1, 0, 0, 2 };
		SEC("$ON_HIT") int hit(void *ctx) { return 1; }
	EOF
	expect_error 'a.o: map pinned: it sets a field after the flags' perf-bpf record -e a.o true
}

test_nr_limits_each_event() {
	needs uprobes perf slow
	object a.o "$ON_HIT" 1 "exec=$CALLS;few=hit" "$HIT_1_IN_7"
	record -e a.o/nr=25/ "$CALLS" -t 1 70
	expect_samples perf_bpf_probe:hit 25
	expect_samples perf_bpf_probe:few 20
	expect_match 'hit: 25 samples kept, 0 lost, .*\(the limit of nr=\)' err
}
