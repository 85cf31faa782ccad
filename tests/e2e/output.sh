# shellcheck shell=bash
# What programs send to perf event arrays and ring buffers, as stock perf reads it.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

test_every_kind_of_field() {
	needs uprobes
	program all.o <<-'EOF'
		EVENTS(notes);
		enum colour { RED, GREEN = 5, BELOW = -1 };
		struct note {
			u32 index;
			s8 tiny; short minus; int down; s64 wide; u64 top;
			bool odd;
			enum colour colour, below;
			void *pointer;
			char word[8], full[2];
			u8 bytes[3];
			short list[3];
			struct { int x; struct { u16 y; } in; } at;
			struct { u8 a; } pair[2];
			u32 three : 3; int five : 5; u64 forty : 40;
			union { u16 whole; u8 low; };
		};
		const struct note *unused;
		ON_HIT int send(void *ctx) {
			struct note note;
			__builtin_memset(&note, 0, sizeof(note));
			note.index = HIT; note.tiny = -3; note.minus = -7; note.down = -70000;
			note.wide = -5000000000; note.top = -1; note.odd = HIT & 1;
			note.colour = GREEN; note.below = BELOW; note.pointer = (void *)0xffff1234;
			__builtin_memcpy(note.word, "hi", 3); note.word[5] = HIT;
			note.full[0] = 'o'; note.full[1] = 'k';
			note.bytes[0] = 0xde; note.bytes[2] = 1; note.list[0] = -1; note.list[2] = 3;
			note.at.x = 4; note.at.in.y = 5; note.pair[1].a = 9;
			note.three = 6; note.five = -9; note.forty = 1ULL << 39; note.whole = 0x102;
			SEND(notes, note);
			return 0;
		}
	EOF
	record -g -e all.o "$CALLS" 50
	expect_match 'bpf_output:notes: 50 samples kept, 0 lost \]' err
	expect_no_match 'warning|hint' err
	expect_clean_reading
	expect_equal payload "$(payloads bpf_output:notes | tail -n 1)" "index=49 tiny=-3 minus=-7 down=-70000 \
wide=-5000000000 top=18446744073709551615 odd=true colour=GREEN below=BELOW pointer=0xffff1234 word=hi \
full=ok bytes=de0001 list={-1,0,3} at_x=4 at_in_y=5 pair_0_a=0 pair_1_a=9 three=6 five=-9 \
forty=549755813888 whole=258 low=2"
	expect_equal callchains "$(grep -c ' outer+0x' script.txt)" 50
	expect_equal "our own reading" "$(perf-bpf script -G -F event,trace | sed -n 's/^ *bpf_output:notes: //p')" \
		"$(payloads bpf_output:notes)"
	stock report --stdio --no-children -g none -n -s notes.odd,notes.word,notes.five >report.txt
	expect_equal rows "$(grep -cE '^ +50.00% +25 +(true|false) +hi +-9$' report.txt)" 2
}

test_tails() {
	local words
	needs uprobes
	program tails.o <<-'EOF'
		EVENTS(text); EVENTS(words); EVENTS(cut);
		struct text { int n; char text[]; };
		struct words { int n; u32 words[] PERF_BPF_COUNTED_BY(n); };
		struct cut { int n; u8 data[16] PERF_BPF_COUNTED_BY(n); };
		PERF_BPF_PAYLOAD(text, struct text);
		PERF_BPF_PAYLOAD(words, struct words);
		PERF_BPF_PAYLOAD(cut, struct cut);
		ON_HIT int send(void *ctx) {
			u64 n = HIT & 3;
			struct { int n; char text[4]; } t = { n, "abc" };
			u32 w[4] = { n, 10, 20, 30 };
			struct cut c = { n, { 0xa1, 0, 0xc3, 0xd4 } };
			if (n == 1)
				t.text[1] = 0;
			bpf_perf_event_output(ctx, &text, BPF_F_CURRENT_CPU, &t, sizeof(t));
			bpf_perf_event_output(ctx, &words, BPF_F_CURRENT_CPU, w, 4 + 4 * n);
			bpf_perf_event_output(ctx, &cut, BPF_F_CURRENT_CPU, &c, 4 + n);
			return 0;
		}
	EOF
	record -e tails.o "$CALLS" 4
	expect_no_match warning err
	expect_clean_reading
	expect_equal text "$(payloads bpf_output:text | xargs)" "n=0 text=abc n=1 text=a n=2 text=abc n=3 text=abc"
	# libtraceevent prints such an array in decimal in Debian 12, and as the kernel does in Debian 13.
	words=$(payloads bpf_output:words | sed 's/^n=[0-3] words=//' | xargs)
	[[ $words == '{} {10} {10 20} {10 20 30}' || $words == '{{}} {{0xa}} {{0xa,0x14}} {{0xa,0x14,0x1e}}' ]] ||
		fail "words: $words"
	expect_equal bytes "$(payloads bpf_output:cut | xargs)" "n=0 data= n=1 data=a1 n=2 data=a100 n=3 data=a100c3"
}

test_naming_the_type_and_the_weight() {
	needs uprobes slow
	program two.o <<-'EOF'
		EVENTS(notes);
		struct note { int group; int cost; char name[4]; };
		struct other { long a, b, c, d; };
		const struct note *unused; const struct other *unused_too;
		ON_HIT int send(void *ctx) {
			struct note note = { HIT & 1, HIT & 1 ? 30 : 10, "ab" };
			SEND(notes, note);
			return 0;
		}
	EOF
	record -e two.o "$CALLS" 10
	expect_match 'bpf_output:notes is recorded as bytes' err
	expect_match '^hint: its programs send struct note, whose fields --payload auto records' err
	expect_equal dumps "$(stock script | grep -c 'BPF output: 0000: 01 00 00 00 1e 00 00 00')" 5
	expect_equal share "$(stock report --stdio -s comm | grep -c '100.00% *calls')" 1

	record -e two.o --payload 'notes=struct note' --weight bpf_output:notes=cost -z "$CALLS" 10
	stock report --stdio --show-total-period -s notes.group >report.txt
	expect_match '^ +75.00% +150 +1$' report.txt
	expect_match '^ +25.00% +50 +0$' report.txt

	record -e two.o --payload notes=note -o - "$CALLS" 2
	expect_equal "through a pipe" "$(payloads bpf_output:notes - <out | xargs)" \
		"group=0 cost=10 name=ab group=1 cost=30 name=ab"

	record -e two.o --payload notes=other "$CALLS" 10
	expect_match 'warning: bpf_output:notes: 10 records do not fit the type, of 32 bytes' err
	expect_error 'BTF has no struct nope' perf-bpf record -e two.o --payload notes=nope true
	expect_error 'no program sends to a map called nope' perf-bpf record -q -e two.o --payload nope=note true
	expect_error '"notes" is not MAP=FIELD' perf-bpf record -e two.o --weight notes true
	expect_error 'type of its records is not known' perf-bpf record -e two.o --weight notes=cost true
	expect_error 'name is not a number' perf-bpf record -e two.o --payload notes=note --weight notes=name true
	expect_match 'its fields are: group, cost, name' err
}

test_threads_and_children_and_nobody_else() {
	take_tracepoint
	notes notes.o ON_CALL CALL
	start_bystander
	record -e notes.o sh -c "$CALLS -t 4 -c 5 -k 3 300; sleep 0.1; exec $CALLS -l -t 1 300"
	expect_samples bpf_output:notes 3000
	expect_equal "tasks, against the ordinary event's" \
		"$(stock script -F tid,event | awk '/bpf_output/ { print $1 }' | sort | uniq -c)" \
		"$(stock script -F tid,event | awk '/syscalls/ { print $1 }' | sort | uniq -c)"
	record -i -e notes.o "$CALLS" -t 4 -k 3 300
	expect_samples bpf_output:notes 300
}

# record_running OBJECT: with -p, over 3000 calls of threads and children.
record_running() {
	start_calls -t 3 -k 2 500
	start_record -e "$1" -p "$target"
	rm go
	expect_exit "$recorder" 0
}

test_one_thread_of_a_process() {
	local threads
	needs uprobes
	notes notes.o ON_HIT HIT
	start_calls -t 3 100
	threads=("/proc/$target/task/"*)
	start_record -e notes.o -t "${threads[1]##*/}"
	rm go
	expect_exit "$recorder" 0
	expect_equal samples "$(stock script -F tid,event | awk '/bpf_output/ { print $1 }' | uniq -c | xargs)" \
		"100 ${threads[1]##*/}"
}

test_a_running_target() {
	take_tracepoint
	notes notes.o ON_CALL CALL
	start_bystander
	record_running notes.o
	expect_samples bpf_output:notes 3000
}

# lose_some OBJECT: records 20,000 calls while the worker is stopped, with the least of rings.
lose_some() {
	start_calls -s stay -t 1 10000
	start_record -m 1 -e "$1" -p "$target"
	kill -STOP "$(worker_pid)"
	rm go
	eventually 60 test -e stay
	kill -CONT "$(worker_pid)"
	rm stay
	expect_exit "$recorder" 0
}

test_kept_and_lost_add_up() {
	local kept lost
	take_tracepoint
	notes notes.o ON_CALL CALL 'perf_bpf_is_target()'
	start_bystander
	lose_some notes.o
	read -r kept lost < <(sed -nE 's/.*bpf_output:notes: ([0-9]+) samples kept, ([0-9]+) lost.*/\1 \2/p' err)
	((lost > 0))
	expect_equal "kept and lost" $((kept + lost)) 20000
	expect_equal "in the file" "$(perf script -F event 2>/dev/null | grep -c bpf_output:notes)" "$kept"
	expect_no_match 'outside the target' err
}

# ring FILE SECTION NUMBER CONDITION BYTES [DECLARATIONS]
ring() {
	program "$1" <<-EOF
		${6:-}
		RINGBUF(ring, $5);
		struct note { int index; char word[]; };
		const struct note *unused;
		$2 int send(void *ctx) {
			struct { int index; char word[3]; } note = { $3, "abc" };
			if ($4)
				bpf_ringbuf_output(&ring, &note, 6, 0);
			return 1;
		}
	EOF
}

test_ring_buffers() {
	needs uprobes
	ring ring.o ON_HIT HIT 1 '1 << 20'
	record -g -e ring.o --weight ring=index "$CALLS" -t 2 -k 1 1000
	expect_match 'bpf_output:ring: 4000 samples kept, 0 lost' err
	expect_no_match 'warning|hint' err
	expect_clean_reading
	expect_equal "the last call of each" "$(payloads bpf_output:ring | grep -cx 'index=999 word=ab')" 4
	expect_equal weights "$(stock script -G -F period,event | awk '/ring/ { n += $1 } END { print n }')" 1998000
	expect_equal "records of each task" \
		"$(stock script -G -F tid,event | awk '/ring/ { n[$1]++ } END { for (tid in n) print n[tid] }' | xargs)" \
		"1000 1000 1000 1000"

	ring small.o ON_HIT HIT 1 "$(getconf PAGESIZE)"
	lose_some small.o
	expect_match 'bpf_output:ring: [0-9]+ samples kept, [1-9][0-9]* lost' err
}

test_is_target() {
	local workload="$CALLS -t 4 -c 5 -k 3 300; sleep 0.1; exec $CALLS -l -t 1 300"
	take_tracepoint
	ring all.o ON_CALL CALL 1 '1 << 20'
	record -e all.o true
	expect_match "all.o: its ring buffers hold the whole machine's activity" err

	ring own.o ON_CALL CALL 'perf_bpf_is_target()' '1 << 20' 'PERF_BPF_DECLARE_TARGET();'
	start_bystander
	record -e own.o sh -c "$workload"
	expect_no_match "whole machine" err
	expect_samples bpf_output:ring 3000
	record -i -e own.o "$CALLS" -t 4 -k 3 300
	expect_samples bpf_output:ring 300
	expect_status 0 unshare --pid --fork --mount-proc perf-bpf record -e own.o sh -c "$workload"
	APART=1 expect_samples bpf_output:ring 3000

	record_running own.o
	expect_samples bpf_output:ring 3000
}

test_perfs_own_ways_to_name_an_output() {
	needs uprobes slow
	program old.o <<-'EOF'
		EVENTS(channel); EVENTS(__bpf_stdout__);
		ON_HIT int send(void *ctx) {
			char text[] = "raised", line[] = "hello";
			SEND(channel, text);
			SEND(__bpf_stdout__, line);
			return 0;
		}
	EOF
	record -e bpf-output/no-inherit,name=evt/ -e old.o/map:channel.event=evt/ "$CALLS" -t 1 -k 1 10
	expect_samples evt 30
	expect_samples __bpf_stdout__ 30
	expect_equal strings "$(stock script | grep -c 'BPF string: "hello"')" 30

	notes notes.o ON_HIT HIT
	record -e bpf-output/name=evt/ -e 'notes.o/map:notes.event[0]=evt/' taskset -c 0 "$CALLS" 10
	expect_equal typed "$(payloads evt | tail -n 1)" index=9
	record -e notes.o -e notes.o "$CALLS" 10
	expect_samples bpf_output:notes 10
	expect_samples bpf_output:notes_1 10
	expect_error 'map:nope.event: the object has no map called nope' perf-bpf record -e notes.o/map:nope.event=cs/ true
	expect_error 'map:notes.event: unknown event "evt"' perf-bpf record -e notes.o/map:notes.event=evt/ true
}

test_none_of_our_own_calls_count() {
	needs uprobes slow
	program libc.o <<-EOF
		RINGBUF(ring, 1 << 16);
		#define ON(function) SEC("exec=$(ldd "$CALLS" | awk '/libc\.so/ { print $3 }');" #function "=" #function) \\
			int on_##function(void *ctx) { int n = 0; bpf_ringbuf_output(&ring, &n, 4, 0); return 0; }
		ON(poll) ON(write) ON(read) ON(execvp) ON(lseek)
	EOF
	record -e libc.o "$CALLS" 25
	expect_samples bpf_output:ring 25
}

test_printk() {
	local left worker
	needs uprobes slow
	program say.o <<-EOF
		ON_HIT int say(void *ctx) { bpf_printk("run $$ call %d\n", HIT); return 0; }
	EOF
	record --printk -e say.o "$CALLS" 500
	expect_equal lines "$(grep -cE "^ *calls-[0-9]+ .*bpf_trace_printk: run $$ call [0-9]+$" err)" 500

	start_calls 1
	start_record --printk -e say.o -p "$target"
	worker=$(worker_pid)
	left=$(find "/proc/$worker/fd" -lname '*/trace_pipe' -printf %l)
	[[ $left == */instances/perf_bpf_probe_*/trace_pipe ]]
	kill -KILL "$worker"
	expect_exit "$recorder" 1
	rm go
	record -e say.o true
	[[ ! -e $left ]]

	start_calls 1
	start_record --printk -e say.o -p "$target"
	left=$(find "/proc/$(worker_pid)/fd" -lname '*/trace_pipe' -printf %l)
	record -o other.data -e say.o true
	[[ -e $left ]]
	rm go
	eventually 20 test ! -e "$left"
}

test_stacks_to_unwind_follow_the_fields() {
	needs uprobes slow
	notes notes.o ON_HIT HIT
	record --call-graph dwarf -e notes.o/nr=15/ "$CALLS" 20
	expect_clean_reading
	expect_equal last "$(payloads bpf_output:notes | tail -n 1)" index=14
	expect_equal callchains "$(grep -c ' main+0x' script.txt)" 30
}

test_old_maps_without_types() {
	needs uprobes
	compile_bpf old.o "-I$TOP/include" -g0 <<-EOF
		#include <perf-bpf.h>
		struct old { u32 type, key_size, value_size, max_entries; };
		struct old SEC("maps") channel = { BPF_MAP_TYPE_PERF_EVENT_ARRAY, 4, 4, 1 };
		struct old SEC("maps") counts = { BPF_MAP_TYPE_PERCPU_ARRAY, 4, 8, 4 };
		SEC("$ON_HIT") int send(void *ctx) {
			u32 key = 2;
			u64 *count = bpf_map_lookup_elem(&counts, &key);
			if (count)
				__sync_fetch_and_add(count, 1);
			return bpf_perf_event_output(ctx, &channel, BPF_F_CURRENT_CPU, &key, 4);
		}
		char LICENSE[] SEC("license") = "GPL";
	EOF
	record --maps -e old.o sh -c "taskset -c 0 $CALLS 10; taskset -c $(($(nproc) - 1)) $CALLS 10"
	expect_match '^ +2 +20$' out
	expect_samples bpf_output:channel 20
}

test_a_record_too_long_for_a_sample_is_lost() {
	needs uprobes
	program long.o <<-'EOF'
		RINGBUF(ring, 1 << 20);
		char bytes[70000];
		ON_HIT int send(void *ctx) {
			bpf_ringbuf_output(&ring, bytes, HIT ? 8 : sizeof(bytes), 0);
			return 0;
		}
	EOF
	record -e long.o "$CALLS" 3
	expect_match 'bpf_output:ring: 2 samples kept, 1 lost' err
	expect_match 'longer than 64 KiB' err
	expect_no_match 'faster than' err
}

test_an_exec_from_a_thread_and_a_storm_of_forks() {
	needs slow
	take_tracepoint
	notes all.o ON_CALL CALL
	notes own.o ON_CALL CALL 'perf_bpf_is_target()'
	start_bystander
	"$WORKLOADS/relay" go "$CALLS" -k 1999 3 &
	target=$!
	eventually 60 test -e go
	start_record -e all.o -e own.o -p "$target"
	rm go
	expect_exit "$recorder" 0
	expect_samples bpf_output:notes 6000
	expect_samples bpf_output:notes_1 6000
}
