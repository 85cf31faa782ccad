# shellcheck shell=bash
# However a run ends, nothing is lost and nothing is left.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# Records 100 samples with a probe and a program of names of their own, and stays at a gate.
record_and_stay() {
	needs uprobes
	probe=ending$$
	object hit.o "exec=$CALLS;$probe=hit" "$HIT_1_IN_7"
	start_record "$@" -g -e hit.o "$CALLS" -s stay 700
	eventually 20 test -e stay
	worker=$(worker_pid)
	[[ -n $(probes_named "$probe") ]]
}

has_ended() {
	[[ ! -e /proc/$1/fd/0 ]]
}

# The worker holds the only references to the programs.
expect_whole_and_clean() {
	eventually 20 has_ended "$worker"
	no_probe_named "$probe"
	expect_samples "perf_bpf_probe:$probe" 100
	expect_clean_reading
	rm -f stay
}

end_by_signal() {
	record_and_stay
	kill "-$1" "$recorder"
	expect_exit "$recorder" $((128 + $(kill -l "$1")))
	expect_whole_and_clean
	expect_match '100 samples kept' err
}

test_sigint() {
	end_by_signal INT
}

test_sigterm() {
	end_by_signal TERM
}

test_sighup() {
	end_by_signal HUP
}

test_sigkill() {
	end_by_signal KILL
}

test_sigkill_of_the_process_group() {
	set -m
	record_and_stay
	kill -KILL -- "-$recorder"
	expect_whole_and_clean
}

test_a_signal_to_perf_ends_the_run() {
	needs uprobes perf
	probe=wrapped$$
	object hit.o "exec=$CALLS;$probe=hit" "$HIT_1_IN_7"
	perf bpf record -e hit.o "$CALLS" -s stay 700 2>err &
	eventually 20 test -e stay
	kill -TERM $!
	eventually 20 no_probe_named "$probe"
	expect_samples "perf_bpf_probe:$probe" 100
}

test_sigterm_of_the_worker() {
	record_and_stay
	kill -TERM "$worker"
	expect_exit "$recorder" 0
	expect_whole_and_clean
}

test_nohup_is_honoured() {
	trap '' HUP
	record_and_stay
	kill -HUP "$recorder" "$worker"
	rm stay
	expect_exit "$recorder" 0
	expect_whole_and_clean
}

test_closed_terminal() {
	needs uprobes script
	probe=terminal$$
	object hit.o "exec=$CALLS;$probe=hit" "$HIT_1_IN_7"
	script -qc "echo \$\$ >pid; exec perf-bpf record -e hit.o $CALLS -s stay 700" /dev/null >screen &
	eventually 20 test -e stay
	recorder=$(<pid)
	worker=$(worker_pid)
	kill -KILL $!
	expect_whole_and_clean
}

has_samples() {
	[[ $({ perf-bpf script -G -F event 2>/dev/null || true; } | wc -l) == "$1" ]]
}

kill_both() {
	record_and_stay "$@"
	eventually 20 has_samples 100
	kill -STOP "$recorder"
	kill -KILL "$worker" "$recorder"
	eventually 20 has_ended "$worker"
	rm stay
}

test_both_killed_then_repaired() {
	kill_both
	printf '\x09\0\0\0\x02\0\x80\0torn' >>perf.data
	perf-bpf script -F event,ip,sym >script.txt 2>err || true
	expect_equal frames "$(grep -c ' outer$' script.txt)" 100
	expect_match 'perf bpf repair' err
	expect_status 0 perf-bpf repair
	expect_match 'perf.data.* 100 samples' err
	expect_samples "perf_bpf_probe:$probe" 100
	expect_clean_reading
	expect_equal frames "$(grep -c ' outer+0x' script.txt)" 100
	expect_match " $CALLS\$" buildids.txt

	cp perf.data once
	expect_status 0 perf-bpf repair
	expect_match 'is whole' err
	cmp perf.data once

	record -e hit.o true
	eventually 20 no_probe_named "$probe"
}

test_both_killed_while_compressing() {
	kill_both -z
	expect_status 0 perf-bpf repair -i perf.data
	expect_samples "perf_bpf_probe:$probe" 100
	record -e hit.o true
}

# kill_at CALL N COMMAND...: kills the process of COMMAND that makes the Nth CALL on perf.data.
# Fails if there is no such call.
kill_at() {
	ASAN_OPTIONS=detect_leaks=0 strace -f -o calls -P "$PWD/perf.data" -e "trace=$1" \
		-e "inject=$1:signal=KILL:when=$2" "${@:3}" 2>/dev/null || true
	grep -q 'killed by SIGKILL' calls
}

expect_repairable() {
	expect_status 0 perf-bpf script -i perf.data -F event
	expect_equal samples "$(wc -l <out)" 70
	expect_status 0 perf-bpf repair
	expect_match ' 70 samples' err
	expect_samples "$TRACEPOINT" 70
	expect_status 0 perf-bpf report -i perf.data --header-only
}

# Each write of the trailer follows an lseek, so these calls are all the points between its steps.
test_killed_while_finishing() {
	needs root strace clang perf
	local call n
	uapi_object count.o <<<"int calls; SEC(\"tp/${TRACEPOINT/://}\") int count(void *ctx) { return !!++calls; }"
	for call in lseek ftruncate; do
		for ((n = 1; ; n++)); do
			kill_at "$call" "$n" perf-bpf record -N -e count.o "$CALLS" 70 || break
			cp perf.data killed.data
			expect_repairable
		done
		((n > 1))
	done
	# At the ftruncate the maps had been written, and repair keeps them.
	cp killed.data perf.data
	expect_status 0 perf-bpf repair
	expect_status 0 perf-bpf report -i perf.data --maps --json
	expect_match '"calls":70' out
	for ((n = 1; ; n++)); do
		cp killed.data perf.data
		kill_at lseek "$n" perf-bpf repair || break
		expect_repairable
	done
	((n > 5))
}

# unfinish BYTES: ends perf.data that far after its records, and clears the header's data size, at
# offset 48, and its feature bits.
unfinish() {
	local start size
	read -r start size < <(od -An -tu8 -j 40 -N 16 perf.data)
	truncate -s "<$((start + size + $1))" perf.data
	dd if=/dev/zero of=perf.data bs=8 seek=6 count=7 conv=notrunc status=none
}

test_a_torn_trailer_of_0_1_0() {
	local whole=$TOP/tests/released/0.1.0/whole.data kept
	perf-bpf script -i "$whole" -F trace:event,trace >wanted
	for kept in 5 8 100 1000000; do
		cp "$whole" perf.data
		unfinish "$kept"
		expect_status 0 perf-bpf repair
		expect_status 0 perf-bpf script -i perf.data -F trace:event,trace
		diff out wanted
	done
}

# repair_torn BYTES: cuts that much off perf.data's records, and repairs it. Sets $kept.
repair_torn() {
	unfinish "-$1"
	expect_status 0 perf-bpf repair
	kept=$(sed -E 's/.* holds ([0-9]+) samples.*/\1/' err)
	expect_status 0 perf-bpf script -i perf.data -G -F event
	expect_equal samples "$(wc -l <out)" "$kept"
	expect_samples "$TRACEPOINT" "$kept"
}

# A large write becomes several compressed records. Only the largest samples lie across their ends.
test_killed_within_a_compressed_write() {
	needs root perf
	local kept at bytes n size
	record_while_stopped 20000 -N -z -e "$TRACEPOINT"
	repair_torn 1000
	((kept > 17000 && kept < 20000))
	record -N -z --call-graph dwarf,65528 -e "$TRACEPOINT" "$CALLS" 20
	cp perf.data whole.data
	read -r at bytes < <(od -An -tu8 -j 40 -N 16 whole.data)
	for n in {1..24}; do
		size=$(od -An -tu2 -j $((at + 6)) -N 2 whole.data)
		((at += size, bytes -= size, n > 20)) || continue
		cp whole.data perf.data
		repair_torn "$bytes"
		((kept > 0))
	done
}

test_a_live_recording_is_not_repaired() {
	record_and_stay
	expect_error 'perf.data is still being recorded' perf-bpf repair
	rm stay
	expect_exit "$recorder" 0
	expect_whole_and_clean
}

test_a_killed_worker_is_reported() {
	record_and_stay
	kill -KILL "$worker"
	expect_exit "$recorder" 1
	expect_match 'the recording process ended before its time: Killed' err
	expect_match "^hint: 'perf bpf repair -i perf.data'" err
	record -e hit.o true
	eventually 20 no_probe_named "$probe"
}

# Both runs are PID 1, in namespaces of their own, and neither has opened its probe yet or still.
test_only_dead_runs_probes_are_swept() {
	needs uprobes unshare
	local dead live other=perf_bpf_probe_tool/theirs$$ site
	object hit.o "exec=$CALLS;sweep$$=hit" "$HIT_1_IN_7"
	unshare -pf --mount-proc --kill-child perf-bpf record -q -e hit.o "$CALLS" -w go 700 &
	eventually 20 test -e go
	live=$(probes_named "sweep$$")
	site=${live#* }
	printf -v dead %012x $$
	echo "p:$other $site" >>"$TRACEFS/uprobe_events"
	echo "p:perf_bpf_probe_$dead/dead$$_$dead $site" >>"$TRACEFS/uprobe_events"

	unshare -pf --mount-proc perf-bpf record -q -o second.data -e hit.o "$CALLS" 70
	echo "-:$other" >>"$TRACEFS/uprobe_events"
	no_probe_named "dead$$"
	expect_equal "probes left" "$(probes_named "sweep$$")" "$live"
	rm go
	wait $!
	no_probe_named "sweep$$"
	APART=1 expect_samples "perf_bpf_probe:sweep$$" 100
	APART=1 expect_samples "perf_bpf_probe:sweep$$" 10 second.data
}

# total NAME: the number before that word in the first event's closing line.
total() {
	grep -m 1 'kept' err | grep -oE "[0-9]+( samples?)? $1" | cut -d ' ' -f 1
}

expect_kept_and_lost_make() {
	(($(total lost) > 0))
	expect_equal "kept and lost" $(($(total kept) + $(total lost))) "$1"
	expect_equal "samples in the file" "$(perf script -G -F event 2>/dev/null | wc -l)" "$(total kept)"
	perf report --stdio >report.txt 2>/dev/null
	expect_match "^# Total Lost Samples: $(total lost)\$" report.txt
}

test_kept_and_lost_add_up_with_one_page() {
	needs uprobes
	object hit.o "$ON_HIT" 1
	record -m 1 -g -e hit.o sh -c '"$@"; true' sh "$CALLS" -t 8 -k 2 10000
	expect_kept_and_lost_make 110000
	expect_match 'came faster than they could be written' err
}

test_kept_and_lost_add_up_with_a_stopped_recorder() {
	needs uprobes
	object hit.o "$ON_HIT" 1
	start_record -m 16 -e hit.o "$CALLS" -w go -s stay -t 1 -k 20 1000
	worker=$(worker_pid)
	kill -STOP "$worker"
	eventually 20 rm go 2>/dev/null
	eventually 60 rm stay 2>/dev/null
	kill -CONT "$worker"
	expect_exit "$recorder" 0
	expect_kept_and_lost_make 22000
}

# From here on, perf-bpf finds the attrs of a plain Linux 5.10. Debian's has PERF_FORMAT_LOST added.
refuse_newer_attrs() {
	cc -shared -fPIC -x c -o refuse.so - <<-'EOF'
		#define _GNU_SOURCE
		#include <dlfcn.h>
		#include <errno.h>
		#include <linux/perf_event.h>
		#include <sys/syscall.h>
		long syscall(long nr, struct perf_event_attr *attr, long b, long c, long d, long e, long f) {
			long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
			if (nr != SYS_perf_event_open || !(attr->build_id || attr->read_format & PERF_FORMAT_LOST))
				return real(nr, attr, b, c, d, e, f);
			errno = EINVAL;
			return -1;
		}
	EOF
	cat >perf-bpf <<-EOF
		#!/bin/sh
		LD_PRELOAD='$PWD/refuse.so' ASAN_OPTIONS=verify_asan_link_order=0 exec '$BUILD/perf-bpf' "\$@"
	EOF
	chmod +x perf-bpf
	PATH=$PWD:$PATH
	hash -r
}

test_kept_and_lost_add_up_without_format_lost() {
	refuse_newer_attrs
	test_kept_and_lost_add_up_with_one_page
	test_kept_and_lost_add_up_with_a_stopped_recorder
	stock evlist -v >evlist.txt
	expect_no_match 'LOST|build_id' evlist.txt
	stock buildid-list >ids.txt
	expect_match "^[0-9a-f]{40} $CALLS\$" ids.txt
}

expect_the_samples_so_far() {
	(($(total kept) > 1000))
	expect_equal "samples in the file" "$(perf script -i "$1" -G -F event 2>/dev/null | wc -l)" "$(total kept)"
}

test_max_size() {
	needs uprobes
	local flag size
	object hit.o "$ON_HIT" 1
	for flag in -g -z; do
		record "$flag" --max-size 300K -e hit.o "$CALLS" 1000000000
		expect_match 'stopped at the --max-size of 307200 bytes' err
		expect_the_samples_so_far perf.data
		size=$(stat -c %s perf.data)
		((size > 300000 && size < 310000))
	done
	expect_error 'no room in perf.data' perf-bpf record --max-size 100 -e hit.o true
}

test_full_disk() {
	needs uprobes unshare
	object hit.o "$ON_HIT" 1
	mkdir small
	expect_status 1 unshare -m sh -c 'mount -t tmpfs -o size=1m none small && "$@"; s=$?; cp small/* .; exit $s' \
		sh perf-bpf record -o small/perf.data -g -e hit.o "$CALLS" 1000000000
	expect_match 'stopped early: small/perf.data can grow no more: No space left on device' err
	expect_the_samples_so_far perf.data
	(($(stat -c %s perf.data) > 900000))
}

test_file_size_limit() {
	needs uprobes
	object hit.o "$ON_HIT" 1
	expect_status 1 prlimit --fsize=500000 perf-bpf record -N -e hit.o "$CALLS" 1000000000
	expect_match 'stopped early: perf.data can grow no more: File too large' err
	expect_the_samples_so_far perf.data
}

test_a_reader_that_goes_away() {
	needs uprobes
	object hit.o "exec=$CALLS;piped$$=hit" 1
	{ perf-bpf record -o - -e hit.o "$CALLS" 1000000000 2>err && echo 0 >status || echo $? >status; } |
		head -c 100000 >/dev/null
	expect_equal status "$(<status)" 1
	expect_match 'cannot write the pipe: Broken pipe' err
	eventually 20 no_probe_named "piped$$"
}

test_a_second_signal_ends_the_wait_for_a_stalled_reader() {
	needs uprobes slow
	object hit.o "exec=$CALLS;stalled$$=hit" 1
	mkfifo pipe
	exec 8<>pipe
	perf-bpf record -o pipe -e hit.o "$CALLS" -s stay 5000 2>err 8<&- &
	recorder=$!
	eventually 20 test -e stay
	kill -TERM "$recorder"
	sleep 2.1
	kill -TERM "$recorder"
	expect_exit "$recorder" 143
	expect_match 'not waiting for process [0-9]+' err
	exec 7<pipe 8<&-
	stock script -i - <&7 >script.txt
	expect_equal samples "$(wc -l <script.txt)" 5000
	eventually 20 no_probe_named "stalled$$"
}
