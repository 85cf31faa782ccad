# shellcheck shell=bash
# Ordinary events, and the flags that shape samples.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

test_tracepoint_filters() {
	take_tracepoint
	record -e "$TRACEPOINT" --filter 'policy >= 10' --filter 'policy < 35' "$CALLS" -t 1 700
	expect_samples "$TRACEPOINT" 50
	expect_error 'the kernel refuses the filter "nonsense > 1"' \
		perf-bpf record -e "$TRACEPOINT" --filter 'nonsense > 1' true
}

test_tracepoint_globs() {
	take_tracepoint
	record -e 'syscalls:sys_*_sched_get_priority_max' "$CALLS" 7
	expect_samples "$TRACEPOINT" 7
	expect_samples "${TRACEPOINT/enter/exit}" 7
}

test_every_nth_hit() {
	needs uprobes
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	record -c 10 -e hit.o taskset -c 0 "$CALLS" 700
	expect_match 'warning: -c applies to perf_bpf_probe:hit too' err
	expect_samples perf_bpf_probe:hit 10
	record -F 99 -e cpu-clock,hit.o/period=1/ "$CALLS" 700
	expect_no_match warning err
	expect_samples perf_bpf_probe:hit 100
	stock evlist -v >evlist.txt
	expect_match '^cpu-clock: .*sample_freq }: 99,.* freq: 1' evlist.txt
}

test_events_share_one_timeline() {
	needs uprobes
	take_tracepoint
	object hit.o "$ON_HIT" 1
	record -e "hit.o,$TRACEPOINT" "$CALLS" 3
	stock script -F event >order
	expect_equal order "$(xargs <order)" "$(for _ in 1 2 3; do
		echo perf_bpf_probe:hit: "$TRACEPOINT:"
	done | xargs)"
}

test_breakpoint_with_addresses() {
	[[ -d /sys/bus/event_source/devices/breakpoint ]] || skip "this kernel has no breakpoints"
	local address
	cc -no-pie -O1 -pthread -D_GNU_SOURCE -o fixed "$TOP/tests/workloads/calls.c"
	address=$(nm fixed | awk '$3 == "watched" { sub(/^0*/, ""); print $1 }')
	record -d -e "mem:0x$address/8:w:u" ./fixed -t 1 70
	stock script -F addr >addresses
	expect_equal writes "$(grep -cw "$address" addresses)" 140
}

test_pmu_terms_and_modifiers() {
	needs root
	record -e 'software/config=2,period=1,name=faults-by-pmu/u' -e 'faults/period=1/u,faults/period=1/k' \
		"$CALLS" 1
	stock script -F event,ip >samples
	local user
	user=$(grep -c 'faults-by-pmu:' samples)
	((user > 10))
	expect_samples faults/period=1/u "$user"
	expect_no_match '/u: +ffff' samples
	expect_no_match '/k: +[0-9a-f]{1,12}$' samples
}

test_clock() {
	needs root
	local before=$EPOCHSECONDS time
	record -k realtime -e faults -c 1 true
	time=$(stock script -F time | tail -n 1 | tr -d ' :')
	((before <= ${time%.*} && ${time%.*} <= EPOCHSECONDS))
	stock report --header-only >header.txt
	expect_match '^# clockid: realtime' header.txt
	expect_error 'cannot open it' perf-bpf record -k realtime -e sched:sched_process_exit true
	expect_match '^hint: .*only monotonic' err
}

# attrs COMMAND...: what it records with, less the size and what the tracker or perf's extras add.
attrs() {
	"$@" -q -N -o perf.data true
	stock evlist -v | grep -v '^#\|^dummy' |
		sed -E 's/ (ksymbol|bpf_event|build_id|size): [0-9]+,?//g; s/\|ID(ENTIFIER)?\b//; s/,$//'
}

test_attrs_are_those_of_perf() {
	needs root slow
	local flags
	for flags in '-e cpu-clock' '-e task-clock:u -F 99 -g' '-e faults:k -c 5 -d -i' \
		'-e cs --call-graph dwarf,1024' '-e sched:sched_switch -g -k monotonic' '-e mem:0x1000/2:w' \
		'-e cs --sample-cpu -T' '-e cs -R'; do
		read -ra flags <<<"$flags"
		expect_equal "${flags[*]}" "$(attrs perf-bpf record "${flags[@]}" | sed 's/^[^ ]*//')" \
			"$(attrs perf record -B --no-bpf-event "${flags[@]}" | sed 's/^[^ ]*//')"
	done
}
