# shellcheck shell=bash
# A damaged or unfinished perf.data gives what can be read, and says what is wrong.

# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# peek OFFSET BYTES: a number in perf.data.
peek() {
	od -An -j "$1" -N "$2" -t "u$2" perf.data | tr -d ' '
}

# poke OFFSET BYTES NUMBER: changes bad.data.
poke() {
	local i bytes=
	for ((i = 0; i < $2; i++)); do
		printf -v bytes '%s\\x%02x' "$bytes" $(($3 >> 8 * i & 255))
	done
	printf '%b' "$bytes" | dd of=bad.data bs=1 seek="$1" conv=notrunc status=none
}

# sample_offset N: where the Nth sample starts in perf.data.
sample_offset() {
	local at left=$1
	at=$(peek 40 8)
	until [[ $(peek "$at" 4) == 9 ]] && ((--left == 0)); do
		at=$((at + $(peek $((at + 6)) 2)))
	done
	echo "$at"
}

# On one CPU, so that a file cut among its samples still has the maps, which come before them.
prepare() {
	stock_record -g -e "$GETPRIORITY" -- taskset -c 0 "$WORKLOADS/call-tree" 10
	cp perf.data bad.data
}

# expect_damage OFFSET SAMPLES
expect_damage() {
	expect_status 1 perf-bpf script -i bad.data -G
	expect_match "^perf-bpf: bad.data: damaged at offset $1 " err
	expect_equal samples "$(wc -l <out)" "$2"
	expect_status 1 perf-bpf report -i bad.data
	expect_match "^# Samples: $2 " out
}

test_a_bad_record_size_ends_the_reading() {
	local at
	prepare
	at=$(sample_offset 8)
	poke $((at + 6)) 2 0
	expect_damage "$at" 7
}

test_a_bad_sample_is_skipped() {
	local at
	prepare
	at=$(sample_offset 8)
	# The length of its callchain, after the header, ip, tid, time, cpu and period.
	poke $((at + 48)) 8 $((1 << 61))
	expect_damage "$at" 29
}

test_records_that_come_too_late_are_counted() {
	local n
	prepare
	# Two samples become ends of rounds. Two more get an early time, after the header, ip and tid.
	for n in 8 9; do
		poke "$(sample_offset "$n")" 4 68
		poke $(($(sample_offset $((n + 2))) + 24)) 8 "$n"
	done
	"${PERF:-perf}" script -i bad.data -F time --ns >theirs 2>err
	# What taskset did on another CPU is late as well.
	n=$(sed -n 's/ out of order events recorded.$//p' err)
	((n >= 2))
	expect_status 0 perf-bpf script -i bad.data -F time --ns
	expect_match "warning: $n out of order events recorded" err
	expect_equal samples "$(wc -l <out)" 28
	cmp theirs out
}

test_a_file_that_is_cut_short() {
	local at
	prepare
	at=$(sample_offset 8)
	truncate -s $((at + 20)) bad.data
	expect_damage "$at" 7
	expect_match 'cut short' err
	truncate -s "$at" bad.data
	expect_damage "$at" 7
	cp perf.data bad.data
	truncate -s -8 bad.data
	expect_damage '[0-9]+' 30
}

test_a_killed_recorder() {
	local at
	prepare
	at=$(sample_offset 8)
	truncate -s $((at + 20)) bad.data
	poke 48 8 0
	expect_status 0 perf-bpf script -i bad.data
	expect_match "not finished by its recorder: read up to the last whole record, which ends at offset $at;" err
	expect_equal samples "$(grep -c ' tracepoint:' out)" 7
	expect_match ' step[0-7]{2}\+' out
}

test_huge_sizes_are_not_believed() {
	local offset index
	prepare
	index=$(($(peek 40 8) + $(peek 48 8)))
	for offset in 16 24 32 40 48 $(($(peek 24 8) + $(peek 16 8) - 8)) "$index" $((index + 8)); do
		cp perf.data bad.data
		poke "$offset" 8 $((1 << 40))
		expect_status 1 perf-bpf script -i bad.data
		expect_match 'damaged at offset' err
	done
}

test_a_format_that_would_crash_libtraceevent() {
	local at
	stock_record -e task:task_rename -- "$WORKLOADS/call-tree" 1
	cp perf.data bad.data
	at=$(grep -abo 'oldcomm\[16' perf.data | cut -d: -f1)
	poke $((at + 8)) 1 254
	perf-bpf script -i bad.data >out 2>err || expect_match 'the TRACING_DATA section makes no sense' err
	expect_match task:task_rename out
	expect_equal samples "$(grep -c task:task_rename out)" "$(ours script | wc -l)"
}

test_what_cannot_be_read_is_named() {
	: >empty
	expect_error 'empty: it is empty' perf-bpf script -i empty
	expect_error 'not a perf.data file' perf-bpf report -i "$WORKLOADS/call-tree"
	printf '2ELIFREP%096d' 0 >swapped
	expect_error 'big-endian' perf-bpf evlist -i swapped
	expect_error 'directory recordings' perf-bpf script -i .
	prepare
	chown 12345 perf.data
	expect_error 'belongs to neither you nor root' perf-bpf script -i perf.data
	expect_equal 'samples with -f' "$(ours script -f -G | wc -l)" 30
}

test_random_damage() {
	local file size status round i
	stock_record -g -e "$GETPRIORITY,sched:sched_process_exec,kmem:kfree" -o plain.data -- \
		"$WORKLOADS/call-tree" 3
	stock_record -z --call-graph dwarf,512 -e "$GETPRIORITY" -o - -- "$WORKLOADS/call-tree" 3 >piped.data
	# libtraceevent leaks a little of a format that it cannot parse.
	echo leak:libtraceevent >leaks
	export LSAN_OPTIONS=suppressions=$PWD/leaks
	RANDOM=1
	for file in plain.data piped.data; do
		size=$(stat -c %s "$file")
		for ((round = 0; round < 40; round++)); do
			cp "$file" bad.data
			for ((i = 0; i < 6; i++)); do
				poke $(((RANDOM << 15 | RANDOM) % size)) 1 "$RANDOM"
			done
			status=0
			timeout 20 perf-bpf script -i bad.data >out 2>err || status=$?
			((status <= 1)) || fail "$file, round $round: status $status: $(cat err)"
			expect_no_sanitizer_report
		done
	done
}
