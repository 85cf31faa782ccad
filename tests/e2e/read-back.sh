# shellcheck shell=bash
# Recordings that perf bpf record has made, as both readers show them.

# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# expect_same_reading SAMPLES [OPTION]...
expect_same_reading() {
	local samples=$1
	shift
	expect_same as_printed script "$@"
	expect_same in_any_order report --stdio -s comm,dso,sym "$@"
	expect_same in_any_order report --stdio -n -s comm,dso,sym --no-children "$@"
	expect_equal samples "$(ours script -F event "$@" | wc -l)" "$samples"
}

test_a_filtered_probe() {
	needs uprobes perf clang
	object filter.o "$ON_HIT" "$HIT_1_IN_7"
	record -g -e filter.o -- "$CALLS" -t 1 -k 1 70
	expect_same_reading 30
	record --call-graph dwarf -z -e filter.o -- "$CALLS" 70
	expect_same_reading 10 --no-inline
	perf-bpf record -q -e filter.o -o - -- "$CALLS" 70 | perf-bpf report --folded >folded
	expect_equal 'through a pipe' "$(cat folded)" 'calls;hit 10'
}

test_a_probe_beside_a_tracepoint_and_a_clock() {
	needs uprobes perf clang
	object filter.o "$ON_HIT" "$HIT_1_IN_7"
	record -e filter.o -e "$GETPRIORITY" -e task:task_newtask -e page-faults -- "$CALLS" -t 2 70
	expect_same as_printed script
	expect_same as_printed report --stats
	expect_equal hits "$(ours script --json | grep -c '"event":"perf_bpf_probe:hit".*"sym":"hit"')" 30
}

test_a_return_probe_stands_on_its_caller() {
	needs uprobes perf clang
	object filter.o "$ON_HIT%return" 1
	record -g -e filter.o -- "$CALLS" 70
	expect_same_reading 70
	ours report --folded >folded
	expect_match ';outer;inner;hit 70$' folded
	ours report --flamegraph - >graph.svg
	expect_match '<title>hit \(70 samples, 100\.00%\)' graph.svg
}

test_typed_and_untyped_output() {
	needs uprobes perf clang jq
	program typed.o <<-'EOF'
		EVENTS(notes);
		enum colour { RED, GREEN = 5 };
		struct note { int index; short minus; bool odd; enum colour colour; char word[8]; short list[2]; };
		const struct note *unused;
		ON_HIT int send(void *ctx) {
			struct note note;
			__builtin_memset(&note, 0, sizeof(note));
			note.index = HIT; note.minus = -7; note.odd = HIT & 1; note.list[0] = -1;
			note.colour = HIT % 4 ? GREEN : RED;
			__builtin_memcpy(note.word, "a b", 4);
			SEND(notes, note);
			return 0;
		}
	EOF
	record -g -e typed.o -- "$CALLS" 40
	expect_same_reading 40
	expect_equal 'by colour' "$(ours report -q -n -g none --no-children -s colour | xargs)" \
		'75.00% 30 GREEN 25.00% 10 RED'
	expect_equal fields "$(ours script --json | tail -n 1 | jq -c .fields)" \
		'{"index":39,"minus":-7,"odd":1,"colour":5,"word":"a b","list":[-1,0]}'

	program untyped.o <<-'EOF'
		EVENTS(notes);
		ON_HIT int send(void *ctx) {
			char text[12] = "plain text";
			SEND(notes, text);
			return 0;
		}
	EOF
	record -e untyped.o -- "$CALLS" 3
	expect_same as_printed script
	expect_match 'BPF string: "plain text"' ours.raw
}

# The recorder loads the first program before it starts, and the workload loads the second.
test_samples_in_bpf_programs_have_names() {
	local name
	needs uprobes perf clang
	[[ $(cat /proc/sys/net/core/bpf_jit_enable 2>/dev/null) != 0 ]] || skip "BPF programs are interpreted"
	for name in early later; do
		program $name.o <<-EOF
			volatile u64 sum;
			static __noinline int ${name}_with_a_long_name(void) {
				for (int i = 0; i < 5000; i++) sum += i;
				return 0;
			}
			ON_HIT int $name(void *ctx) { return ${name}_with_a_long_name() + (sum == 1); }
		EOF
	done
	record -e early.o -e cpu-clock perf-bpf stat -e later.o "$CALLS" 5000
	stock report --stdio -s sym >stock.txt
	ours report -s sym >ours.txt
	for name in early later; do
		expect_match "\[k\] bpf_prog_[0-9a-f]{16}_${name}_with_a_long_name" stock.txt
		expect_match "\[k\] bpf_prog_[0-9a-f]{16}_${name}_with_a_long_name" ours.txt
	done
}
