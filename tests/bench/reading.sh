# shellcheck shell=bash
# The benchmark's groups for the commands that read recordings. tests/bench/run sources this file.

# A shared machine's speed changes from second to second. One long run of perf's meets all of that,
# so our short ones are many, and lie on both sides of it.
our_turn() {
	for _ in 1 2 3 4 5; do
		measure ours perf-bpf "$@" -i ours.data
	done
}

# reading TITLE FILTER ARG...: both read ours.data, once to compare and then into /dev/null.
reading() {
	local run
	expect_same "${@:2}" -i ours.data
	rm -f ./*.figures ./*.raw ./*.txt
	sync
	ln -sf /dev/null ours.out
	ln -sf /dev/null peer.out
	for ((run = 0; run < SLOW_RUNS; run++)); do
		our_turn "${@:3}"
		measure peer perf "${@:3}" -i ours.data
		our_turn "${@:3}"
	done
	compare "$1" s "$WALL"
}

# Where the text goes to a file, each run first frees the pages of the one before, off the clock.
into_a_file() {
	local run
	rm -f ./*.figures
	for ((run = 0; run < SLOW_RUNS; run++)); do
		for _ in 1 2 3; do
			rm -f ours.out peer.out
			measure ours perf-bpf "${@:2}" -i ours.data
		done
		rm ours.out
		measure peer perf "${@:2}" -i ours.data
	done
	rm peer.out
	compare "$1" s "$WALL"
}

# A reader holds two of the recorder's rounds, so these are paced to keep their rounds alike.
record_tree_of() {
	record -o ours.data -g -e "$SYSCALL" "$TREE" $((($1 + 2) / 3)) "$SHAPES" 500000
	samples[$1]=$(sed -nE 's/.*\(([0-9]+) samples\).*/\1/p' err)
}

# growth TITLE NAME
growth() {
	row "$1 at $(calculate "${samples[10000000]} / ${samples[1000000]}" | cut -c 1-4) times the samples: time" times - \
		"$(calculate "$(median "$2.10" "$WALL") / $(median "$2.1" "$WALL")")"
	row "its memory then" MiB - "$(median "$2.10" "$MEMORY")"
}

bench_reading() {
	local report=(report --stdio -s 'comm,dso,sym') millions
	local -A samples
	forget
	record_tree_of 1000000
	reading "script, 1 million samples with callchains" cat script --no-inline
	compare "its peak memory" MiB "$MEMORY"
	into_a_file "the same into a file" script --no-inline
	reading "report --no-children" in_any_order "${report[@]}" --no-children
	reading "report --children" in_any_order "${report[@]}" --children
	compare "its peak memory" MiB "$MEMORY"

	for millions in 1 10; do
		((millions == 1)) || record_tree_of $((millions * 1000000))
		sync
		ln -sf /dev/null "script.$millions.out"
		for _ in 1 2 3 4 5; do
			measure "report.$millions" perf-bpf "${report[@]}" -i ours.data
			measure "script.$millions" perf-bpf script -i ours.data
		done
	done
	growth report report
	growth script script
}

# exporting TITLE FORMAT PEER_COMMAND...: the peer reads ours.data too.
exporting() {
	local run
	rm -f ./*.figures
	ln -sf /dev/null ours.out
	ln -sf /dev/null peer.out
	for ((run = 0; run < SLOW_RUNS; run++)); do
		our_turn export -q --format "$2" -o -
		measure peer "${@:3}"
	done
	compare "$1" s "$WALL"
}

# Other viewers' importers start from the text of perf script.
bench_export() {
	local -A samples
	local run script=(perf script --no-inline -i ours.data)
	forget
	record_tree_of 1000000
	exporting "export --format pprof, against perf script" pprof "${script[@]}"
	exporting "export --format firefox, against perf script" firefox "${script[@]}"
	compare "its peak memory" MiB "$MEMORY"
	exporting "export --format perfetto, against perf script" perfetto "${script[@]}"
	if command -v samply >/dev/null; then
		exporting "export --format firefox, against samply import" firefox \
			samply import --save-only -o profile.json ours.data
	fi
	rm ./*.figures
	for ((run = 0; run < SLOW_RUNS; run++)); do
		measure ours perf-bpf diff ours.data ours.data
		measure peer perf diff ours.data ours.data
	done
	compare "diff of two such recordings" s "$WALL"
	rm ours.out peer.out
}

bench_dwarf() {
	forget
	record -o ours.data --call-graph dwarf -e "$SYSCALL" "$TREE" 6167 "$SHAPES" 10000
	reading "script on DWARF stacks, 18,500 samples" cat script --no-inline
}

# The time from the workload's end to record's, with a hash map of that many entries to store.
bench_stored() {
	local entries
	for entries in 1000 1000000; do
		c_source fill.c <<-SOURCE
			struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, $entries); __type(key, __u64); __type(value, __u64); } seen SEC(".maps");
			SEC("tracepoint/${SYSCALL/://}") int fill(void *ctx) {
				__u64 now = bpf_ktime_get_ns();
				return bpf_map_update_elem(&seen, &now, &now, 0) > 0;
			}
		SOURCE
		record -o ours.data -e fill.c sh -c '"$@"; date +%s.%N' sh "$TREE" $((entries / 3))
		row "end of record, with a map of $entries entries" s - "$(calculate "$(date +%s.%N) - $(cat out)")"
	done
	forget
	record -o ours.data --call-graph dwarf -e cpu-clock g++ -O2 -o templates "$TOP/tests/workloads/templates.cc"
	measure ours perf-bpf pack -i ours.data -o packed.data
	measure peer perf script -i ours.data --no-inline
	compare "pack, a compiler run with DWARF stacks, against perf script" s "$WALL"
	row "its size, against the recording's" MiB "$(calculate "$(wc -c <ours.data) / 2^20")" \
		"$(calculate "$(wc -c <packed.data) / 2^20")"
}

bench_compiler() {
	forget
	stock_record -o ours.data -g -F 4000 -e cpu-clock \
		make -s V=1 -C "$TOP" -j"$(nproc)" O="$PWD/build" LIBPERF_DIR="$BUILD/libperf-src"
	reading "script, a compiler run of $(samples_in ours.data) samples" without_plt_names script --no-inline --max-stack 127
	reading "report on it" in_any_order report --stdio --no-children -g none -s comm,dso
}
