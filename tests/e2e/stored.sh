# shellcheck shell=bash
# A recording explains itself: it holds its objects, their sources, and their maps and globals.

# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# tally.c counts the workload's calls in maps of each kind, and keeps every tenth.
tally() {
	needs uprobes clang perf
	c_source tally.c <<-SOURCE
		const volatile int modulus = 3;
		__u64 calls;
		struct site { __u32 pid; int stack_id; };
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 64); __type(key, int); __type(value, __u64); } rests SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY); __uint(max_entries, 8); __type(key, __u32); __type(value, __u64); } slots SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 64); __type(key, struct site); __type(value, __u64); } sites SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); __uint(max_entries, 64); __uint(key_size, 4); __uint(value_size, 8); } stacks SEC(".maps");
		static void count(void *map, void *key) {
			__u64 zero = 0, *value;
			bpf_map_update_elem(map, key, &zero, BPF_NOEXIST);
			if ((value = bpf_map_lookup_elem(map, key))) ++*value;
		}
		SEC("$ON_HIT") int on_hit(struct pt_regs *regs) {
			int rest = (__u32)PT_REGS_PARM1(regs) % (__u32)modulus;
			struct site site = { bpf_get_current_pid_tgid() >> 32, bpf_get_stackid(regs, &stacks, BPF_F_USER_STACK) };
			count(&rests, &rest);
			count(&slots, &rest);
			count(&sites, &site);
			return calls++ % 10 == 0;
		}
	SOURCE
}

test_report_prints_the_maps_as_record_did() {
	local flags words
	tally
	for flags in '' --json '--sort key --top 2 --hist slots'; do
		read -ra words <<<"$flags"
		record --maps "${words[@]}" -e tally.c --set modulus=4 "$CALLS" 70
		ours report --maps "${words[@]}" | diff out -
	done
	ours report --maps --json >maps.json
	expect_equal rests "$(jq -c '[.maps.rests[] | [.key, .value]]' maps.json)" '[[0,18],[1,18],[2,17],[3,17]]'
	expect_equal calls "$(jq .globals.calls maps.json)" 70
	expect_equal stacks "$(jq -c '[.maps.sites[] | .key.stack_id, .value]' maps.json)" '[["hit+0x0"],70]'
	expect_error 'no map has a field absent' perf-bpf report -i perf.data --maps --sort absent
	expect_error 'need --maps' perf-bpf report -i perf.data --top 1
}

test_files_and_pipes_hold_objects_and_maps() {
	local file reader run=(-e tally.c --set modulus=5 -e other.o "$CALLS" 70)
	needs newest-perf
	tally
	object other.o "exec=$CALLS;other=hit" 0
	record -o file.data "${run[@]}"
	perf-bpf record -q -o - "${run[@]}" >pipe.data
	perf-bpf record -q -z -o - "${run[@]}" >pipe-z.data
	for file in file.data pipe.data pipe-z.data; do
		ours report -i $file --header-only >header.txt
		expect_match "^# bpf object : tally.c, [0-9]+ bytes, from $(wc -c <tally.c) bytes of source, --set modulus=5$" header.txt
		expect_match "^# bpf object : other.o, $(wc -c <other.o) bytes$" header.txt
		expect_equal "rests in $file" "$(ours report -i $file --maps --json | jq -c '[.maps.rests[].value]')" '[14,14,14,14,14]'
		expect_status 0 perf-bpf report -i $file --extract "from-$file"
		cmp tally.c "from-$file/tally.c"
		cmp other.o "from-$file/other.o"
		for reader in "${PERF:-perf}" "$NEWEST_PERF"; do
			PERF=$reader expect_samples perf_bpf_probe:hit 7 $file
			PERF=$reader stock report --stdio --header -i $file >report.txt
		done
	done
	perf-bpf report -i - --maps < <(cat pipe-z.data) | diff - <(ours report -i pipe-z.data --maps)
	PERF=$NEWEST_PERF expect_samples perf_bpf_probe:hit 7 - < <(cat pipe.data)
	expect_status 0 perf-bpf check from-file.data/tally.o
	expect_error 'cannot write from-file.data/tally.o: File exists' perf-bpf report -i file.data --extract from-file.data
}

# The maps are read in the order of their capacity: big, wide and then roomy.
test_a_map_past_the_limit_is_left_out() {
	needs uprobes clang
	c_source big.c <<-SOURCE
		struct slab4k { __u64 words[512]; };
		struct { __uint(type, BPF_MAP_TYPE_ARRAY); __uint(max_entries, 8200); __type(key, __u32); __type(value, struct slab4k); } big SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 8300); __type(key, __u32); __type(value, struct slab4k); } wide SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(map_flags, BPF_F_NO_PREALLOC); __uint(max_entries, 1 << 18);
			__type(key, char[256]); __type(value, __u32); } roomy SEC(".maps");
		__u64 calls;
		SEC("$ON_HIT") int on_hit(void *ctx) {
			char name[256] = "one";
			__u32 key = 0, count = ++calls;
			void *slab = bpf_map_lookup_elem(&big, &key);

			if (slab)
				bpf_map_update_elem(&wide, &count, slab, BPF_ANY);
			bpf_map_update_elem(&roomy, name, &count, BPF_ANY);
			return 0;
		}
	SOURCE
	record -e big.c "$CALLS" 8300
	expect_match 'the map wide is not kept' err
	expect_match 'big.c: the map big is not kept in the recording, since its maps pass the limit of 32 MiB' err
	expect_status 0 perf-bpf report -i perf.data --maps --json
	expect_equal maps "$(cat out)" '{"maps":{"roomy":[{"key":"one","value":8300}]},"globals":{"calls":8300}}'
	expect_match 'the map big was not kept' err
}

test_a_recording_without_them() {
	cp "$TOP/tests/released/0.1.0/whole.data" perf.data
	expect_error 'holds no maps or globals' perf-bpf report -i perf.data --maps
	expect_error 'holds no BPF objects' perf-bpf report -i perf.data --extract objects
}

# spoil FILE BYTES: changes the byte that many before its end.
spoil() {
	local at=$(($(wc -c <"$1") - $2))
	printf %b "\\x$(printf %x $(($(od -An -tu1 -j $at -N 1 "$1") ^ 0x55)))" |
		dd of="$1" bs=1 seek=$at conv=notrunc status=none
}

test_damaged_maps_and_names_are_refused() {
	tally
	record -o maps.data -e tally.c "$CALLS" 70
	head -c -20 maps.data >cut.data
	expect_error 'its stored objects, maps or names lie outside the file' perf-bpf script -i cut.data
	expect_equal 'samples all the same' "$(grep -c ':hit: ' out)" 7
	spoil maps.data 2
	expect_error 'a stored map makes no sense' perf-bpf report -i maps.data --maps
	[[ ! -s out ]]

	record -o names.data -g -e "$GETPRIORITY" "$WORKLOADS/jit" map
	rm "$(cat out)"
	spoil names.data 2
	expect_status 1 perf-bpf script -i names.data
	expect_match 'a stored table of names makes no sense' err
	expect_no_match ' first\+' out
}
