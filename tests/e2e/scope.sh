# shellcheck shell=bash
# Which tasks are the target's, for gates, outputs and perf_bpf_is_target() alike.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

# everything FILE: on the workload's system call, keeps, sends and counts what is the target's.
everything() {
	program "$1" <<-EOF
		PERF_BPF_DECLARE_TARGET();
		EVENTS(notes);
		PERF_BPF_PAYLOAD(notes, long);
		long asked;
		ON_CALL int all(void *ctx) {
			long number = CALL;
			if (perf_bpf_is_target())
				__sync_fetch_and_add(&asked, 1);
			SEND(notes, number);
			return 1;
		}
	EOF
}

# expect_everything COUNT: of a run with --maps --json.
expect_everything() {
	expect_samples "$TRACEPOINT" "$1"
	expect_samples bpf_output:notes "$1"
	expect_json '.[0].globals.asked' "$1"
}

test_a_chain_of_execs_stays_in_the_target() {
	take_tracepoint
	everything a.o
	start_bystander
	record --maps --json -e a.o env env env env env env env env env env env "$CALLS" -k 1 -t 1 5
	expect_everything 15
}

test_tree_takes_the_children_that_exist() {
	take_tracepoint
	everything a.o
	local option wanted
	for option in --inherit --tree; do
		wanted=0
		[[ $option != --tree ]] || wanted=7
		# shellcheck disable=SC2016
		sh -c 'sh -c "$0 -w go 7; :"; :' "$CALLS" &
		target=$!
		eventually 60 test -e go
		start_record --maps --json -e a.o -p "$target" "$option"
		rm go
		expect_exit "$recorder" 0
		expect_everything "$wanted"
		expect_equal notices "$(grep -c 'has 1 child process already, which -p leaves out' err)" $((!wanted))
	done
	expect_equal names "$(stock script -F comm | sort -u | xargs)" calls
	expect_error 'tree needs -p' perf-bpf record --tree true
}

test_children_that_are_forked_during_the_attach_are_whole() {
	needs uprobes
	local kept
	notes a.o "SEC(\"uprobe/$WORKLOADS/attach-races:hit\")" HIT
	"$WORKLOADS/attach-races" children &
	record -e a.o -p $!
	kept=$(stock script -F event | grep -c perf_bpf_probe:send)
	((kept > 0)) || fail "no child was forked during the attach"
	expect_samples bpf_output:notes "$kept"
	expect_equal names "$(stock script -F comm,ip,sym | awk '{ print $1, $3 }' | sort -u)" "attach-races hit"
}

test_an_exec_from_another_thread_is_no_duplicate() {
	needs uprobes
	notes a.o "SEC(\"uprobe/$WORKLOADS/attach-races:hit\")" HIT
	"$WORKLOADS/attach-races" exec &
	record -e a.o -p $!
	expect_samples perf_bpf_probe:send 101
	expect_samples bpf_output:notes 101
}

# ring FILE BODY: the program's body has the struct note, and a small ring buffer for it.
ring() {
	program "$1" <<-EOF
		RINGBUF(ring, 4096);
		struct note { long index; };
		PERF_BPF_PAYLOAD(ring, struct note);
		ON_HIT int send(void *ctx) { $2 return 1; }
	EOF
}

readonly RESERVE='struct note *note = bpf_ringbuf_reserve(&ring, sizeof(*note), 0);
	if (note) { note->index = HIT; bpf_ringbuf_submit(note, 0); }'
readonly OUTPUT='struct note note = { HIT }; bpf_ringbuf_output(&ring, &note, sizeof(note), 0);'

test_a_ring_buffers_losses_are_exact() {
	needs uprobes
	local body kept lost
	for body in "$RESERVE" "$OUTPUT"; do
		ring a.o "$body"
		record_while_stopped 1000 -e a.o
		read -r kept lost < <(sed -n 's/.*bpf_output:ring: \([0-9]*\) samples kept, \([0-9]*\) lost.*/\1 \2/p' err)
		((kept > 0 && lost > 0)) || fail "the ring buffer did not fill up: $(cat err)"
		expect_equal "kept and lost" $((kept + lost)) 1000
		expect_match "ring buffer had no room for $lost records" err
	done
}

test_a_ring_buffer_without_a_wrapper_says_that_it_was_full() {
	needs uprobes
	ring a.o "$(fill_the_stack) $OUTPUT"
	record_while_stopped 1000 -e a.o
	expect_match 'bpf_output:ring: [0-9]+ samples kept, an unknown number lost' err
}

test_a_ring_buffers_records_have_their_senders_task_cpu_and_time() {
	needs uprobes
	local clock
	ring a.o "$RESERVE"
	for clock in monotonic monotonic_raw; do
		expect_status 0 unshare -f -T --monotonic 100000 \
			perf-bpf record -k "$clock" -e a.o "$CALLS" -t 1 -n 20 2
		expect_no_match warning err
		expect_equal notes "$(payloads bpf_output:ring | sort | xargs)" "index=0 index=0 index=1 index=1"
		# The probe's own sample follows each at once.
		stock script --ns -F comm,pid,tid,cpu,time,event | awk '
			/bpf_output/ { sent[$2] = $4 + 0; cpu[$2] = $1 $3; next }
			cpu[$2] == $1 $3 && $4 - sent[$2] < 0.015 { matched++ }
			END { print matched + 0 }' >matched
		expect_equal "records next to their probe's sample" "$(<matched)" 4
	done
}

test_a_typed_output_survives_the_largest_stack_copy() {
	needs uprobes
	notes a.o ON_HIT HIT
	record --call-graph dwarf,65528 -e a.o "$CALLS" 10
	expect_samples bpf_output:notes 10
	expect_equal "stacks that reach main" "$(stock script --no-inline -F ip,sym | grep -c ' main$')" 20
}

test_a_program_without_room_for_a_wrapper_says_so() {
	needs uprobes
	program a.o <<-EOF
		EVENTS(notes);
		ON_HIT int full(void *ctx) {
			long note = HIT;
			$(fill_the_stack)
			SEND(notes, note);
			return 1;
		}
	EOF
	record -e a.o "$CALLS" 7
	expect_match 'full runs without wrappers for its output, so its perf event arrays get .*stack size' err
	expect_samples bpf_output:notes 7
	expect_samples perf_bpf_probe:hit 7
}
