# shellcheck shell=bash
# 0x9b alone starts a terminal's escape sequence, so no command may print it, wherever it came from.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

readonly ODD=$'a\x9b2J' SHOWN='a\\x9b2J'

# expect_escaped REGEX: in "out" and "err" together.
expect_escaped() {
	cat out err >both
	expect_match "$1" both
	LC_ALL=C expect_no_match $'\x9b' both
}

test_names_in_a_recording() {
	needs uprobes
	local options
	objcopy --redefine-sym "inner=in_$ODD" "$CALLS" "$ODD"
	object a.o "exec=./$ODD;hit=hit" 1
	record -v -g -o "$ODD.data" -e a.o "./$ODD" 3
	expect_escaped "$SHOWN\.data"
	for options in script 'script -F +srcline' report 'report -g folded' 'report --folded' \
		'report --no-children -s comm,pid,dso,sym,srcline' 'report --header-only'; do
		# shellcheck disable=SC2086
		expect_status 0 perf-bpf $options -i "$ODD.data"
		expect_escaped "$SHOWN"
	done
	expect_status 0 perf-bpf script --json -i "$ODD.data"
	expect_escaped 'a\\ufffd2J'
	expect_status 0 perf-bpf report --flamegraph out.svg -i "$ODD.data"
	cat out.svg >>out
	expect_escaped "$SHOWN"
}

test_strings_from_programs() {
	needs uprobes
	cp "$CALLS" "$ODD"
	program a.o <<-EOF
		struct name { char comm[16]; } last;
		EVENTS(names);
		PERF_BPF_PAYLOAD(names, struct name);
		MAP(seen, HASH, struct name, u64, 4);
		SEC("exec=./$ODD;hit=hit") int hit(void *ctx) {
			struct name name;
			u64 one = 1;
			bpf_get_current_comm(&name, sizeof(name));
			bpf_map_update_elem(&seen, &name, &one, 0);
			last = name;
			SEND(names, name);
			return 0;
		}
	EOF
	expect_status 0 perf-bpf stat -e a.o "./$ODD" 1
	expect_escaped "$SHOWN +1\$"
	record -e a.o "./$ODD" 1
	expect_status 0 perf-bpf script -i perf.data
	expect_escaped "comm=$SHOWN"
	expect_status 0 perf-bpf report -s comm,trace -i perf.data
	expect_escaped "comm=$SHOWN"
	expect_status 0 perf-bpf check a.o
	expect_escaped "$SHOWN"
}

test_messages() {
	expect_error "$SHOWN" perf-bpf script -i "$ODD"
	expect_escaped "$SHOWN"
	expect_error "$SHOWN" perf-bpf script "--$ODD"
	expect_escaped "$SHOWN"
	expect_error "$SHOWN" perf-bpf "$ODD"
	expect_escaped "$SHOWN"
	echo nonsense >"$ODD.c"
	expect_error "$SHOWN" perf-bpf check "$ODD.c"
	expect_escaped "^$SHOWN\.c:1:1: error"
}
