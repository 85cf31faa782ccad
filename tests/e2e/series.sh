# shellcheck shell=bash
# The flight recorder, and rotation. Each file is read by stock perf alone.

# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly HITS="uprobe/$CALLS:hit number:s64"
readonly STAMP='perf\.data\.20[0-9]{14}'

# numbers FILE...: the argument of each hit, in order. All must have their task's and function's names.
numbers() {
	local file
	for file; do
		stock script -i "$file" -G -F trace:comm,event,trace,ip,sym >lines.txt
		awk '$2 != "perf_bpf_probe:hit:" { next }
			$1 != "calls" || $NF != "hit" { print "unnamed: " $0; next }
			{ sub(/.*number=/, ""); print $1 }' lines.txt
	done
}

# expect_numbers FIRST LAST FILE...
expect_numbers() {
	numbers "${@:3}" >numbers.txt
	seq "$1" "$2" | diff - numbers.txt >diff.txt || fail "${*:3} should hold $1 to $2: $(head diff.txt)"
}

# The trigger for a call comes just after its hit.
on_calls() {
	trigger=(-e "$TRACEPOINT" --filter "$1" --trigger)
}

# start_series ARG...: sets $recorder.
start_series() {
	: >err
	perf-bpf record "$@" >out 2>err &
	recorder=$!
	eventually 100 grep -qE 'Keeping the newest|^perf-bpf: ' err
	expect_match 'Keeping the newest' err
}

has_dumps() {
	(($(grep -cE "Dump $STAMP" err) >= $1))
}

list_dumps() {
	shopt -s nullglob
	dumps=(perf.data.2*)
	expect_equal dumps "${#dumps[@]}" "$1"
}

test_each_trigger_dumps_what_led_up_to_it() {
	needs uprobes perf
	take_tracepoint
	on_calls 'policy == 20 || policy == 140'
	record --overwrite -z -g -e "$HITS" "${trigger[@]}" "$CALLS" -n 1 150
	list_dumps 2
	expect_numbers 0 20 "${dumps[0]}"
	expect_numbers 21 140 "${dumps[1]}"
	expect_numbers 141 149 perf.data
	expect_samples "$TRACEPOINT" 1 "${dumps[1]}"
	stock script -i "${dumps[1]}" -G -F time | sed -n '1p;$p' | tr -d ' :' >times.txt
	expect_match "Dump ${dumps[1]}: $TRACEPOINT, 121 samples in [0-9.]+ s, from $(head -n 1 times.txt) to $(tail -n 1 times.txt) \]" err
	expect_match 'Dump perf.data: the end, 9 samples' err
	expect_match 'hit: 150 samples kept, 0 lost' err
	stock report --stdio -i "${dumps[1]}" >report.txt
	expect_match outer report.txt
	perf-bpf script -i "${dumps[1]}" >ours.txt
	expect_equal 'our stacks' "$(grep -c ' hit+0x0 ' ours.txt)" 120
}

test_the_window_holds_the_newest_samples_within_m() {
	needs uprobes perf
	take_tracepoint
	local first size=$((16384 * $(getconf _NPROCESSORS_ONLN)))
	on_calls 'policy == 9000'
	record --overwrite -m 16K -e "$HITS" "${trigger[@]}" "$CALLS" 9001
	list_dumps 1
	first=$(numbers "${dumps[0]}" | sed -n 1p)
	expect_numbers "$first" 9000 "${dumps[0]}"
	# A sample has between 64 and 128 bytes.
	(((9001 - first) * 64 <= size && (9001 - first) * 128 >= size || first == 0))
	expect_match "hit: $((9001 - first)) samples kept, ($first overwritten, )?0 lost" err
}

test_after_goes_on_past_the_window() {
	needs uprobes perf
	take_tracepoint
	on_calls 'policy == 5 || policy == 7'
	record --overwrite -m 1 --after 1h -e "$HITS" "${trigger[@]}" "$CALLS" 3000
	list_dumps 1
	expect_numbers 0 2999 "${dumps[0]}"
	expect_match '1 more trigger made no dump' err

	# The dump ends by the samples' own times, and without a further sample too.
	rm perf.data*
	on_calls 'policy == 5'
	start_series --overwrite --after 20ms -e "$HITS" "${trigger[@]}" sh -c "$CALLS -n 1 60; $CALLS -s go 0"
	eventually 60 has_dumps 1
	eventually 60 test -e go
	rm go
	expect_exit "$recorder" 0
	list_dumps 1
	expect_numbers 0 59 "${dumps[0]}" perf.data
	{ stock script --ns -F time,event -i "${dumps[0]}" && echo cut && stock script --ns -F time,event; } |
		awk -v name="$TRACEPOINT:" '$2 == name { end = $1 + 0.02 } $1 == "cut" { later = 1; next }
			end && (later ? $1 + 0 < end - 1e-6 : $1 + 0 > end + 1e-6)' >misplaced.txt
	expect_equal 'samples on the wrong side' "$(<misplaced.txt)" ''
}

test_a_storm_makes_few_dumps_and_a_count() {
	needs uprobes perf
	local made
	record --overwrite -e "$HITS" --trigger "$CALLS" 5000
	made=$(grep -cE "Dump $STAMP" err)
	list_dumps "$made"
	((made >= 1 && made <= 21))
	expect_match "$((5000 - made)) more triggers made no dump of their own" err
	expect_numbers 0 4999 "${dumps[@]}" perf.data
}

test_max_dumps_ends_the_run() {
	needs uprobes perf
	record --overwrite --max-dumps 2 -e "$HITS" --trigger "$CALLS" -n 101 100000
	list_dumps 2
	expect_numbers 0 0 "${dumps[0]}"
	expect_numbers 1 1 "${dumps[1]}"
	expect_match 'stopped at the --max-dumps of 2' err
}

# More tasks come and go than the history waits for, and the first program's file is gone too.
test_a_signal_dumps_old_and_exited_processes_with_their_names() {
	needs uprobes perf
	cp "$CALLS" calls
	start_series --overwrite -e 'uprobe/./calls:hit number:s64' sh -c \
		"./calls -t 1 -k 1 1; for i in 1 2 3 4 5 6 7 8; do $CALLS -c 20 0; sleep 0.25; done
		./calls -s finished 2; $CALLS -s last 0"
	eventually 60 test -e finished
	expect_equal 'files before a dump' "$(find . -maxdepth 1 -name '*perf*' | wc -l)" 0
	rm calls
	kill -USR2 "$recorder"
	eventually 60 has_dumps 1
	rm finished
	eventually 60 test -e last
	list_dumps 1
	expect_equal hits "$(APART=1 numbers "${dumps[0]}" | xargs)" '0 0 0 0 1'
	perf-bpf script -F comm,ip,sym -i "${dumps[0]}" >ours.txt
	expect_equal 'our names' "$(grep -cE '^ *calls +[0-9a-f]+ hit$' ours.txt)" 5
	expect_match "Dump ${dumps[0]}: SIGUSR2, 5 samples" err
	rm last
	expect_exit "$recorder" 0
	expect_samples perf_bpf_probe:hit 0
}

test_the_term_overwrites_one_event_and_the_rest_are_whole() {
	needs uprobes perf
	take_tracepoint
	record -m 1 -e "$TRACEPOINT/overwrite/" -e "$HITS" \
		--switch-output-event syscalls:sys_enter_lseek --filter 'offset == 7001' "$CALLS" 9000
	list_dumps 1
	expect_numbers 0 7001 "${dumps[0]}"
	expect_numbers 7002 8999 perf.data
	stock script -F trace:event,trace -i "${dumps[0]}" | grep "$TRACEPOINT" >kept.txt
	(($(wc -l <kept.txt) < 7000))
	expect_equal 'the newest' "$(tail -n 1 kept.txt | grep -o '0x.*')" 0x00001b59
}

test_typed_outputs_trigger() {
	needs uprobes clang perf
	c_source slow.c <<-EOF
		struct big { long value; };
		struct {
			__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
			__uint(key_size, sizeof(u32));
			__uint(value_size, sizeof(u32));
		} bigs SEC(".maps");
		PERF_BPF_PAYLOAD(bigs, struct big);
		SEC("uprobe/$CALLS:hit") int BPF_KPROBE(on_hit, long number) {
			struct big big = { number };
			if (number == 42)
				bpf_perf_event_output(ctx, &bigs, BPF_F_CURRENT_CPU, &big, sizeof(big));
			return 0;
		}
	EOF
	record --overwrite -e slow.c --trigger "$CALLS" 100
	list_dumps 1
	stock script -i "${dumps[0]}" >lines.txt
	expect_match 'calls .* bpf_output:bigs: value=42' lines.txt
}

test_a_slow_call_dumps_unwound_stacks_and_blocks() {
	needs uprobes perf
	local dump
	record --overwrite -z --call-graph unwind -F 999 -e cpu-clock --off-cpu \
		-e "$HITS" --slower-than 50ms --trigger "$CALLS" -n 110 2
	list_dumps 2
	for dump in 0 1; do
		stock script -i "${dumps[dump]}" >script.txt
		expect_equal 'slow calls' "$(grep -o 'number=[0-9]*' script.txt)" "number=$dump"
		expect_equal 'sleeps in hit' "$(awk -v RS= '/offcpu-time:/ && /nanosleep.* hit\+.* outer\+.* main\+/' \
			script.txt | grep -c offcpu-time)" 1
	done
}

test_parts_hold_each_sample_once() {
	needs uprobes perf
	local part
	printf '#!/bin/sh\ncp "$1" "shipped/"\necho "$#" >>count\n' >'ship it'
	chmod +x 'ship it'
	mkdir shipped
	record --switch-output=64K --on-file './ship it' -e "$HITS" "$CALLS" 4000
	list_dumps "$(grep -cE "Dump $STAMP" err)"
	((${#dumps[@]} >= 4))
	[[ ! -e perf.data ]]
	expect_numbers 0 3999 "${dumps[@]}"
	eventually 60 has_lines "${#dumps[@]}" '^1$' count
	for part in "${dumps[@]}"; do
		cmp "$part" "shipped/$part"
	done

	rm perf.data*
	record --switch-output=16K --switch-max-files 2 -e "$HITS" "$CALLS" 1000
	list_dumps 2
	has_dumps 4
	expect_numbers "$(numbers "${dumps[0]}" | sed -n 1p)" 999 "${dumps[@]}"
}

test_parts_by_time_and_by_signal() {
	needs uprobes perf
	start_calls -s finished 100
	start_record --switch-output=100ms -z -e "$HITS" -p "$target"
	# By then the process is known only from the history.
	eventually 60 has_dumps 7
	rm go
	eventually 60 test -e finished
	rm finished
	expect_exit "$recorder" 0
	expect_match 'the time, 0 samples' err
	mapfile -t dumps < <(sed -nE "s/.*Dump ($STAMP): [a-z ]*, [1-9].*/\1/p" err)
	expect_numbers 0 99 "${dumps[@]}"

	rm perf.data*
	start_record --switch-output -e "$HITS" sh -c "$CALLS -s finished 3; $CALLS 5"
	eventually 60 test -e finished
	kill -USR2 "$recorder"
	eventually 60 has_dumps 1
	rm finished
	expect_exit "$recorder" 0
	list_dumps 2
	expect_numbers 0 2 "${dumps[0]}"
	expect_numbers 0 4 "${dumps[1]}"
}

test_a_program_that_hangs_or_fails_holds_up_nothing() {
	needs uprobes
	printf '#!/bin/sh\nexec %s -s hanging 0\n' "$CALLS" >hang
	chmod +x hang
	record --on-file ./hang -e "$HITS" "$CALLS" 1
	eventually 60 test -e hanging
	rm hanging
	start_series --overwrite --on-file false -e "$HITS" --trigger "$CALLS" -s finished 1
	eventually 60 grep -qE "warning: false $STAMP: exit status 1" err
	eventually 60 test -e finished
	rm finished
	expect_exit "$recorder" 0
}

test_each_file_counts_its_own_losses() {
	needs uprobes perf
	local kept lost
	start_calls -s finished 2000
	start_record --switch-output -m 1 -e "$HITS" -p "$target"
	kill -STOP "$(worker_pid)"
	rm go
	eventually 60 test -e finished
	kill -CONT "$(worker_pid)"
	kill -USR2 "$recorder"
	eventually 60 has_dumps 1
	rm finished
	expect_exit "$recorder" 0
	read -r kept lost < <(sed -nE 's/.*SIGUSR2, ([0-9]+) samples .*; ([0-9]+) lost.*/\1 \2/p' err)
	expect_equal 'kept and lost' $((kept + lost)) 2000
	expect_match 'the end, 0 samples \]' err
	list_dumps 2
	perf-bpf script -i "${dumps[0]}" 2>&1 >/dev/null | grep -q "$lost samples were lost"
}

test_a_dump_without_room_spares_earlier_ones_and_the_window() {
	needs uprobes perf
	start_series --overwrite -e "$HITS" sh -c "$CALLS -s one 10; $CALLS -s two 20"
	eventually 60 test -e one
	kill -USR2 "$recorder"
	eventually 60 grep -q 'Dump perf' err
	prlimit --pid "$(worker_pid)" --fsize=30000:
	rm one
	eventually 60 test -e two
	kill -USR2 "$recorder"
	eventually 60 grep -q 'warning: no dump for SIGUSR2: .*File too large' err
	prlimit --pid "$(worker_pid)" --fsize=unlimited:
	rm two
	expect_exit "$recorder" 1
	expect_match '^perf-bpf: 1 dump could not be written' err
	list_dumps 1
	expect_numbers 0 9 "${dumps[0]}"
	expect_numbers 0 19 perf.data
	expect_equal 'temporary files' "$(find . -name '.perf-bpf.*')" ''
}

test_a_full_disk_ends_rotation_with_whole_parts() {
	needs uprobes perf unshare
	local part
	mkdir small
	# shellcheck disable=SC2016
	expect_status 1 unshare -m sh -c 'mount -t tmpfs -o size=1m none small && "$@"; s=$?; cp small/* .; exit $s' \
		sh perf-bpf record --switch-output=200K -o small/perf.data -e "$HITS" "$CALLS" -s never 20000
	expect_match 'stopped early.*No space left' err
	# The last one warns of the samples that found no room.
	for part in perf.data.2*; do
		perf script -i "$part" -F trace:trace 2>/dev/null
	done | sed 's/.*number=//' >numbers.txt
	(($(wc -l <numbers.txt) > 5000))
	seq 0 $(($(grep -oE '[0-9]+ samples kept' err | cut -d ' ' -f 1) - 1)) | cmp - numbers.txt
}

is_in_second_dump() {
	has_dumps 2 || compgen -G '.perf-bpf.*' >/dev/null
}

test_a_kill_during_a_dump_leaves_only_whole_ones() {
	needs uprobes perf
	start_series --overwrite --after 300ms -e "$HITS" "$CALLS" -s finished 5
	eventually 60 test -e finished
	kill -USR2 "$recorder"
	eventually 60 has_dumps 1
	kill -USR2 "$recorder"
	eventually 60 is_in_second_dump
	kill -KILL "$(worker_pid)"
	expect_exit "$recorder" 1
	expect_numbers 0 4 perf.data.2*
	[[ ! -e perf.data ]]
}

test_bad_command_lines() {
	needs root
	local regex words
	while IFS='|' read -r words regex; do
		# shellcheck disable=SC2086
		expect_error "$regex" perf-bpf record $words touch ran
	done <<-'EOF'
		--trigger -e cpu-clock|--trigger: must follow the -e
		--after 1s|--after needs --overwrite
		--max-dumps 1|--max-dumps needs
		--switch-max-files 1|--switch-max-files needs
		--overwrite --after 5|"5" is not a time
		--overwrite --max-dumps 0|"0" is not a whole number
		--switch-output=100|"100" is none of signal
		--switch-output=0m|"0m" is none of
		--switch-output=1mm|"1mm" is none of
		--switch-output=99999999999d|is none of
		--overwrite --switch-output=1M|would never switch
		--overwrite --max-size 1M|--max-size is for a run that makes one file
		--overwrite -o -|-o cannot be -
		--switch-output -o /dev/null|-o cannot be /dev/null
		--overwrite -o none/perf.data|cannot write none/perf.data
		--on-file true -o -|--on-file needs a file
		--on-file ./none|cannot run "./none": No such file
		--on-file /tmp|Is a directory
	EOF
	expect_error 'overwrite is for record' perf-bpf trace -e cpu-clock/overwrite/ touch ran
	[[ ! -e ran && ! -e perf.data ]]
}
