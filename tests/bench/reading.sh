# shellcheck shell=bash
# The benchmark's groups for the commands that read recordings. tests/bench/run sources this file.

readonly SAMPLY_IMPORT=(samply import --save-only -o /dev/null ours.data)

our_turn() {
	for _ in 1 2 3 4 5; do
		measure ours perf-bpf "$@" -i ours.data
	done
}

# in_turns TITLE ARG... -- PEER_COMMAND...: both read ours.data, and print to /dev/null.
# A shared machine's speed changes from second to second. One long run of the peer averages over
# that, so we make many short runs, before and after each of the peer's.
in_turns() {
	local title=$1 args=() run
	while shift && [[ $1 != -- ]]; do
		args+=("$1")
	done
	rm -f ./*.figures ./*.raw ./*.txt
	sync
	ln -sf /dev/null ours.out
	ln -sf /dev/null peer.out
	for ((run = 0; run < ${SLOW_TURNS:-$SLOW_RUNS}; run++)); do
		our_turn "${args[@]}"
		measure peer "${@:2}"
		our_turn "${args[@]}"
	done
	rm ours.out peer.out
	compare "$title" s "$WALL"
}

# reading TITLE FILTER ARG...: checks that both print the same after FILTER, and then times them.
reading() {
	expect_same "${@:2}" -i ours.data
	in_turns "$1" "${@:3}" -- perf "${@:3}" -i ours.data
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
	SLOW_TURNS=1 reading "report --children" in_any_order "${report[@]}" --children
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

# Other viewers' importers start from the text of perf script.
bench_export() {
	local -A samples
	local run format SLOW_TURNS=1
	forget
	record_tree_of 1000000
	for format in pprof perfetto firefox; do
		in_turns "export --format $format, against perf script" export -q --format $format -o - -- \
			perf script --no-inline -i ours.data
	done
	compare "its peak memory" MiB "$MEMORY"
	against_samply "export --format firefox" export -q --format firefox -o -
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

# record_build OPTION...: a build of this project from nothing, on all CPUs.
record_build() {
	forget
	rm -rf build
	stock_record -o ours.data -e cpu-clock "$@" \
		make -s V=1 -C "$TOP" -j"$(nproc)" O="$PWD/build" LIBPERF_DIR="$BUILD/libperf-src"
}

# against_samply TITLE ARG...: samply unwinds the stacks and writes a Firefox profile. It resolves
# no names: its server does that later, for the frames that the viewer asks about.
against_samply() {
	command -v samply >/dev/null || return 0
	in_turns "$1, against samply import, which resolves no names" "${@:2}" -- "${SAMPLY_IMPORT[@]}"
}

# A row of a report has no fixed place among those of equal weight. PLT stubs are left out, as in
# without_plt_names: perf shows some by their address, and some under the name before them.
rows_in_any_order() {
	in_any_order | grep -avE '@plt|\.plt|\[\.\] (0x[0-9a-f]{16}|_init)( |$)'
}

# Prints "ADDRESS (FILE)" for each file in ours.raw, with the offset at which its code ends.
ends_of_code() {
	local file offset size
	grep -ao '(/[^()]*)$' ours.raw | sort -u | while read -r file; do
		readelf -lW "${file:1:-1}" 2>/dev/null | awk '$1 == "LOAD" && / E / { print $2, $5 }' |
			while read -r offset size; do
				printf '%16x %s\n' $((offset + size)) "$file"
			done
	done
}

# In code without frame pointers, -g takes some pointers to data for callers. perf may give such a
# frame the name of a variable in .bss. This filter leaves out frames that lie past a file's code.
frames_in_code() {
	# Later perfs print addresses, not offsets.
	is_perf_6_1 || { without_plt_names && return; }
	ends_of_code >ends.txt
	without_plt_names | LC_ALL=C awk 'NR == FNR { end[$NF] = "\t" substr($0, 1, 16); next }
		!/^\t/ || !($NF in end) || substr($0, 1, 17) < end[$NF]' ends.txt -
}

# The Firefox profile has the samples that perf script prints, each with the same number of frames.
expect_stacks_of_perf() {
	ours export --format firefox --max-stack 127 -i ours.data -o firefox.json
	jq -r '.shared.stackTable.prefix as $prefix |
		(reduce $prefix[] as $caller ([]; .[length] = 1 + if $caller then .[$caller] else 0 end)) as $depth |
		.threads[] | "\(.tid) \($depth[.samples.stack[]])"' firefox.json | sort >ours.txt
	stock script -i ours.data -F tid,ip --max-stack 127 | awk -v RS= '{ print $1, (NF > 1 ? NF - 1 : 1) }' | sort >theirs.txt
	cmp theirs.txt ours.txt
}

# On this recording perf's unwinder ends most stacks early, and some with a false frame. So only each
# sample's thread, time and innermost frame are compared here. bench_dwarf compares whole stacks.
expect_samples_of_perf() {
	local args=(script -i ours.data --no-inline -F 'tid,time,ip')
	perf-bpf "${args[@]}" 2>err | awk -v RS= '{ print $1, $2, $3 }' >ours.txt
	stock "${args[@]}" | awk -v RS= '{ print $1, $2, $3 }' >theirs.txt
	cmp theirs.txt ours.txt
}

bench_compiler() {
	local export=(export -q --format firefox -o -)
	record_build -g -F 4000
	reading "script, a build of this project, $(samples_in ours.data) samples with -g" \
		frames_in_code script --no-inline --max-stack 127
	against_samply "the same" script --no-inline
	reading "report --no-children on it" rows_in_any_order report --stdio --no-children
	against_samply "the same" report --stdio --no-children
	expect_stacks_of_perf
	against_samply "export --format firefox of it" "${export[@]}"

	record_build --call-graph dwarf -F 400
	expect_samples_of_perf
	in_turns "script, a build of this project, $(samples_in ours.data) samples with DWARF stacks" \
		script --no-inline -- perf script --no-inline -i ours.data
	against_samply "the same" script --no-inline
}

only_visits() {
	grep -a ' visit+0x' | as_printed
}

# mappings TITLE N [CHILDREN]: each mapping has a sample.
mappings() {
	forget
	stock_record -o ours.data -e page-faults:u -c 1 "$WORKLOADS/mappings" "${@:2}"
	SLOW_TURNS=1 reading "script, $1" only_visits script
	compare "its peak memory" MiB "$MEMORY"
}

bench_mappings() {
	mappings "5,000 mappings" 5000
	mappings "50,000 mappings" 50000
	mappings "20,000 mappings and 1,665 forks" 20000 1665
}
