# shellcheck shell=bash
# --payload auto. tests/unit/sent-type.c has the ways in which a record can be sent.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

# Neither struct is in its BTF.
unmarked_object() {
	program "$1" <<-'EOF'
		EVENTS(notes); EVENTS(mixed); RINGBUF(ring, 1 << 16);
		enum side { LEFT = -1, RIGHT };
		struct note { int index; enum side side; int bits : 5; char word[4]; };
		struct cost { long ns; };
		ON_HIT int send(void *ctx) {
			struct cost *reserved = bpf_ringbuf_reserve(&ring, sizeof(*reserved), 0), cost = {};
			struct note note;
			__builtin_memset(&note, 0, sizeof(note));
			note.index = HIT; note.side = LEFT; note.bits = -3; note.word[0] = 'a';
			SEND(notes, note);
			SEND(mixed, note);
			SEND(mixed, cost);
			if (reserved) {
				reserved->ns = 100 * HIT;
				bpf_ringbuf_submit(reserved, 0);
			}
			return 0;
		}
	EOF
}

test_one_struct_gets_its_fields_and_two_stay_bytes() {
	needs uprobes
	unmarked_object a.o
	record -e a.o --payload auto --weight ring=ns "$CALLS" 3
	expect_equal notes "$(payloads bpf_output:notes | tail -n 1)" 'index=2 side=LEFT bits=-3 word=a'
	expect_equal ring "$(stock script -G -F trace:period,event,trace | awk '/:ring:/ { print $1, $3 }' | xargs)" \
		'0 ns=0 100 ns=100 200 ns=200'
	expect_samples bpf_output:mixed 6
	expect_equal notices "$(grep 'as bytes' err)" \
		'perf-bpf: bpf_output:mixed is recorded as bytes, since a record can be struct note or struct cost'
	expect_match '^hint: .*--payload mixed=NAME' err
	expect_no_match warning err
}

test_one_map_or_none() {
	needs uprobes
	unmarked_object a.o
	record -e a.o --payload ring=auto "$CALLS" 1
	expect_equal ring "$(payloads bpf_output:ring)" ns=0
	expect_match 'bpf_output:notes is recorded as bytes' err
	expect_equal 'structs in hints' "$(grep -o 'its programs send [a-z ]*' err)" 'its programs send struct note'
	expect_error 'a.o: --payload mixed=auto: a record can be struct note or struct cost' \
		perf-bpf record -q -e a.o --payload mixed=auto true
	expect_error '"Auto" is not MAP=STRUCT, MAP=auto or auto' perf-bpf record -e a.o --payload Auto true
}

test_source_with_a_mark_that_goes_first() {
	needs uprobes slow
	c_source a.c <<-EOF
		struct { __uint(type, BPF_MAP_TYPE_RINGBUF); __uint(max_entries, 1 << 16); } found SEC(".maps"),
			marked SEC(".maps");
		struct sent { int number; };
		struct shown { short low, high; };
		PERF_BPF_PAYLOAD(marked, struct shown);
		SEC("$ON_HIT") int send(void *ctx) {
			struct sent sent = { 0x20001 };
			bpf_ringbuf_output(&found, &sent, sizeof(sent), 0);
			bpf_ringbuf_output(&marked, &sent, sizeof(sent), 0);
			return 0;
		}
	EOF
	record -e a.c --payload auto "$CALLS" 1
	expect_equal found "$(payloads bpf_output:found)" number=131073
	expect_equal marked "$(payloads bpf_output:marked)" 'low=1 high=2'
}
