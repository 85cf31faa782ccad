# shellcheck shell=bash disable=SC2016
# perf bpf export, read with jq. tests/viewers has the viewers themselves read it.
# shellcheck source=tests/shop-lib.sh
. "$TOP/tests/shop-lib.sh"

# A Firefox profile's frames(STACK), from the outermost in.
readonly FRAMES='.shared as $shared | def frames($at): if $at == null then [] else
	frames($shared.stackTable.prefix[$at]) +
	[$shared.stringArray[$shared.funcTable.name[$shared.frameTable.func[$shared.stackTable.frame[$at]]]]] end;'

# expect_jq FILE FILTER JSON
expect_jq() {
	expect_equal "$2" "$(jq -c "$2" "$1")" "$3"
}

# Adds up lines of a stack and a weight.
add_up() {
	awk '{ weight = $NF; $NF = ""; sums[$0] += weight } END { for (s in sums) printf "%s%.0f\n", s, sums[s] }' | sort
}

# expect_stacks_of_report SCALE [OPTION]...: SCALE turns Firefox's weights into periods.
expect_stacks_of_report() {
	ours report --folded "${@:2}" | sed 's/^[^;]*;//' | add_up >folded
	[[ -s folded ]]
	ours export --format firefox -o firefox.json "${@:2}"
	jq -r "$FRAMES"' .threads[].samples | range(.length) as $i |
		"\(frames(.stack[$i]) | join(";")) \(.weight[$i] * '"$1"' | round)"' firefox.json | add_up | diff folded -
	ours export --format perfetto -o perfetto.json "${@:2}"
	jq -r '.traceEvents[] | select(.ph != "M").args | "\(.stack | reverse | join(";")) \(.period)"' perfetto.json |
		add_up | diff folded -
	jq -r '.stackFrames as $all | def path: $all[tostring] | (.parent // empty | path), .name;
		.traceEvents[] | select(.sf) | "\([.sf | path] | join(";")) \(.args.period)"' perfetto.json |
		add_up | diff folded -
}

test_weights_threads_and_fields() {
	needs jq
	record_shop -g --weight waits=wait_us --
	expect_stacks_of_report 1000
	expect_jq firefox.json '[.threads[] | [.name, .processName, .isMainThread, .samples.weightType, .markers.length]]' \
		'[["shop","shop",true,"tracing-ms",100],["till","shop",false,"tracing-ms",10]]'
	expect_jq firefox.json '.threads[0].markers | [(.data[6] | .type, .wait_us, .change, .kind), .phase[6], .endTime[6]]' \
		'["bpf_output:waits",7,43,"<\"low\">",0,null]'
	expect_jq firefox.json '.meta.markerSchema[-1].fields | map(select(.format != "string") | .format)' '["microseconds","bytes"]'
	expect_jq firefox.json '[.. | objects | select(has("length")) | .length as $n | .[] | arrays | length == $n] | unique' '[true]'
	expect_jq perfetto.json '[.traceEvents[] | select(.ph == "M") | [.name, .args.name]]' \
		'[["process_name","shop"],["thread_name","shop"],["thread_name","till"]]'
	expect_jq perfetto.json '.traceEvents[6] | [.name, .ph, .args.wait_us, .args.kind]' '["bpf_output:waits","i",7,"<\"low\">"]'
	expect_equal time "$(grep -m 1 -oP '"ts":\K[0-9]+' perfetto.json)" \
		"$(stock script -G -F time | awk -F '[ .:]+' 'NR == 1 { print $(NF - 2) $(NF - 1) }')"

	expect_stacks_of_report 1 --weight bytes -c till
	expect_jq firefox.json '[.threads[].samples | .weightType, (.weight | add)]' '["bytes",10240000]'
}

test_the_time_of_day_is_the_recordings_own() {
	needs jq
	local before=$((${EPOCHREALTIME/./} / 1000))
	record_shop -k mono --
	touch -d 2001-01-01 perf.data
	ours export --format firefox -o firefox.json
	expect_jq firefox.json ".meta.startTime | . >= $before and . <= ${EPOCHREALTIME/./} / 1000" true
}

test_a_compiler_run() {
	needs jq slow
	record_compiler -g -F 500
	expect_stacks_of_report 1000000 -q
	expect_jq firefox.json '. as $all | [.shared.frameTable.category[] | $all.meta.categories[.].name] | unique' '["Kernel","User"]'
	expect_jq firefox.json '[.threads[] | .markers.length, (.samples | .threadCPUDelta | length) - .samples.length] | unique' '[0]'
}

# expect_slices NAME FILE: those of that name have the periods in FILE, and are about that long.
expect_slices() {
	jq --arg name "$1" '.traceEvents[] | select(.name == $name and .ph == "X" and
		(.dur * 1000 - .args.period | fabs) <= 100001).args.period' perfetto.json | sort -n | diff <(sort -n "$2") -
}

test_slow_calls_and_blocks_are_spans() {
	needs jq
	record_spans
	stock script -G --ns -F time,period,event | awk '/read_here/ { print $2 }' >durations
	expect_equal 'slow calls' "$(wc -l <durations)" 3
	ours export --format perfetto -o perfetto.json
	expect_slices read_here durations
	stock script -G -F period,event | awk '/offcpu-time/ { print $1 }' >blocks
	(($(wc -l <blocks) >= 3))
	expect_slices offcpu-time blocks
	ours export --format firefox -o firefox.json
	jq '.shared.stringArray as $strings | .threads[].markers | range(.length) as $i |
		select($strings[.name[$i]] == "read_here" and .phase[$i] == 1) |
		(.endTime[$i] - .startTime[$i]) * 1e6 | round' firefox.json | diff durations -
	expect_jq firefox.json '[.threads[].markers.startTime[] >= 0] | unique' '[true]'
	expect_jq firefox.json '[.threads[].tid] | length == (unique | length)' true
}

test_more_samples_than_are_held_in_memory() {
	needs jq uprobes slow
	record -m 64M -e syscalls:sys_enter_getpriority "$WORKLOADS/call-tree" 25000
	ours export --format firefox -o firefox.json
	expect_jq firefox.json '[.threads[] | (.samples.time | length, . == sort), (.markers.data | map(.who) | add)] | .[0:3] as $first |
		[$first[0:2], . == $first + $first + $first]' '[[25000,true],true]'
	TMPDIR=missing expect_error 'cannot create a file in missing' perf-bpf export -i perf.data --format firefox -o firefox.json
}

test_names_stay_text() {
	local format
	needs jq
	record_odd_shop -N
	for format in firefox perfetto; do
		ours export --format $format -o $format.json
		iconv -f UTF-8 -t UTF-8 $format.json >/dev/null
		expect_no_match $'\e' $format.json
		jq -e --arg name "$ODD_FUNCTION" '[.. | strings] | index($name) and index("<i>\"\\\u001b[2J\ufffd")' $format.json
	done
	ours export --format pprof -o - | gunzip >pprof.pb
	grep -qaF -- "$ODD_FUNCTION" pprof.pb
	grep -qaF '<i>"\\x1b[2J\xff' pprof.pb
}

test_mistakes_cost_nothing() {
	local format export=(perf-bpf export -i perf.data)
	needs jq
	record_tree -g
	cp perf.data copy.data
	echo kept >old
	expect_error 'perf.data is a recording, and would be overwritten' "${export[@]}" --format pprof -o perf.data
	expect_error "'svg' is none of pprof, firefox and perfetto" "${export[@]}" --format svg -o old
	expect_error 'give --format' "${export[@]}" -o old
	expect_error 'with -o' "${export[@]}" --format pprof
	expect_error 'only --format pprof takes several recordings' "${export[@]}" -i copy.data --format firefox -o old
	expect_error "label: 'whom' is neither a key nor a field" "${export[@]}" --format pprof --label whom -o old
	expect_error "no event has a field 'whom'" "${export[@]}" --format perfetto --weight whom -o old
	expect_error 'missing.data' "${export[@]}" -i missing.data --format pprof -o old
	expect_equal 'the old file' "$(cat old)" kept
	cmp perf.data copy.data
	for format in pprof firefox perfetto; do
		expect_error 'cannot write to /dev/full' "${export[@]}" --format $format -o /dev/full
	done
	for format in firefox perfetto; do
		ours export --format $format -c nobody -o - | jq -e '(.threads // .traceEvents) == []'
	done
}
