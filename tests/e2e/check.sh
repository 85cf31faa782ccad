# shellcheck shell=bash
# check and record --dry-run, and how a rejection is shown.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# Lines 5 and 6 are the same, and only the second is wrong.
rejected_object() {
	cat >bad.c <<-EOF
		#include <linux/bpf.h>
		#include <bpf/bpf_helpers.h>
		static __attribute__((noinline)) int twice(volatile long *p, long far) {
			long sum = 0;
			sum += *p;	p = (long *)(far + 1);
			sum += *p;	p = (long *)(far + 1);
			return sum;
		}
		SEC("uprobe/$CALLS:hit") int first(void *ctx) { long n = 1; return twice(&n, bpf_get_prandom_u32()); }
		SEC("uprobe/$CALLS:hit") int second(void *ctx) { return 1; }
		SEC("uretprobe/$CALLS:hit") int third(long *ctx) { return ctx[1000]; }
		$(licence)
	EOF
	compile_bpf bad.o -include bad.c "$@" </dev/null
}

test_an_object_is_listed() {
	needs uprobes
	uapi_object a.o <<-EOF
		struct pair { int a, b; };
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 12);
			__type(key, int); __type(value, struct pair); } pairs SEC(".maps");
		unsigned int SEC("maps") old[4] = { BPF_MAP_TYPE_ARRAY, 4, 8, 1 };
		const volatile short limit = -3;
		const volatile char word[8] = "a\033b";
		const int built_in = 5;
		const struct pair *perf_bpf__payload__pairs;
		SEC("exec=$CALLS;listed$$=hit") int hit(void *ctx) { return limit + built_in; }
		SEC("raw_tp/sys_enter") int raw(void *ctx) { return 0; }
		SEC("uprobe") int spare(void *ctx) { return 0; }
		SEC("xdp") int packet(void *ctx) { return 1; }
	EOF
	expect_status 0 perf-bpf check a.o --set limit=-7
	sed -E 's/^(    site +).*calls\+0x[0-9a-f]+\)?$/\1SITE/' out | grep -v '^  global' >listed
	diff - listed <<-EOF
		a.o
		  program hit
		    section   exec=$CALLS;listed$$=hit
		    event     perf_bpf_probe:listed$$ (uprobe)
		    site      SITE
		    verdict   accepted
		  program raw
		    section   raw_tp/sys_enter
		    runs on   raw_tp/sys_enter, for every task
		    event     perf_bpf_probe:raw (raw_tp)
		    verdict   accepted
		  program spare
		    section   uprobe
		    runs on   tail calls only, unless --attach gives it a target
		    verdict   accepted
		  program packet
		    section   xdp
		    verdict   not loaded: its kind can change what the machine does
		  map pairs: hash, 12 entries, key int, value struct pair
		  map old: array, 1 entry, key of 4 bytes, value of 8 bytes
	EOF
	expect_equal globals "$(grep '^  global' out)" '  global limit: short = -7
  global word: char[8] = "a\x1bb"'
	no_probe_named "listed$$"

	mv out checked
	expect_status 0 perf-bpf record --dry-run -e a.o --set limit=-7 touch ran
	diff checked out
	[[ ! -e ran && ! -e perf.data ]]
	expect_error 'unknown term "colour"' perf-bpf check a.o/colour=red/
}

test_arguments_are_listed_with_their_types() {
	needs uprobes
	uapi_object a.o <<-EOF
		SEC("exec=$CALLS;lost=hit no_such_variable") int lost(void *ctx, int err, long n) { return n; }
		SEC("exec=$CALLS;wrong=hit number") int wrong(void *ctx, int err, long *n) {
			return *n;
		}
		SEC("exec=$CALLS;right=hit number low=number:u8") int right(void *ctx, int err, long n) { return n; }
	EOF
	expect_status 1 perf-bpf check a.o
	expect_equal verdicts "$(awk '$1 == "verdict" { printf "%s ", $2 }' out)" 'not rejected accepted '
	expect_match '^    argument  number: long( int)?, recorded as s64$' out
	expect_match '^    argument  low: .*recorded as u8$' out
	expect_match 'no_such_variable' err
	expect_match '^  <stdin>:9: in the program wrong$' err
	expect_equal errors "$(grep -c '^perf-bpf: a.o' err)" 2
}

test_nothing_is_attached() {
	needs uprobes strace slow
	uapi_object a.o <<-EOF
		SEC("$ON_HIT") int hit(void *ctx) { return 1; }
		SEC("$TRACEPOINT") int point(void *ctx) { return 1; }
		SEC("raw_tp/sys_enter") int raw(void *ctx) { return 0; }
	EOF
	ASAN_OPTIONS=detect_leaks=0 expect_status 0 strace -f -o calls -e trace=bpf,perf_event_open perf-bpf check a.o
	expect_match 'BPF_PROG_LOAD.*prog_name="raw"' calls
	# The kernel's features are tried with a disabled dummy event on the process itself.
	grep -vE 'config=PERF_COUNT_SW_DUMMY, .*disabled=1, .*\}, 0, -1, -1,' calls >other-calls
	expect_no_match 'perf_event_open|BPF_RAW_TRACEPOINT_OPEN|BPF_LINK_CREATE' other-calls
}

test_each_program_gets_a_verdict() {
	needs uprobes slow
	rejected_object
	expect_status 1 perf-bpf check bad.o
	expect_equal verdicts "$(awk '$1 == "verdict" { printf "%s ", $2 }' out)" 'rejected accepted rejected '
	expect_equal rejections "$(grep -c '^perf-bpf: bad.o: .*the verifier rejects' err)" 2
	expect_match '^  bad.c:11: in the program third$' err
}

test_a_rejection_shows_its_line() {
	needs uprobes
	rejected_object
	expect_error "the verifier rejects the program: R[0-9] invalid mem access 'scalar'$" \
		perf-bpf record -e bad.o touch ran
	expect_equal detail "$(sed -n 2,3p err)" $'  bad.c:6: in the program first\n    sum += *p;\tp = (long *)(far + 1);'
	expect_no_match '^processed [0-9]+ insns' err
	[[ ! -e ran ]]
	expect_status 1 perf-bpf check -v bad.o
	expect_match '^processed [0-9]+ insns' err

	rejected_object -g0
	expect_error 'invalid mem access' perf-bpf record -e bad.o true
	expect_match 'in the program first, at no known line' err
}

test_each_site_that_is_missing_is_named() {
	needs uprobes slow
	object a.o "exec=$CALLS;a=absent_one" 1 "$ON_HIT" 1 sched:absent_two 1 raw_tp/absent_three 0
	expect_status 1 perf-bpf check a.o
	expect_equal errors "$(grep -cE '^perf-bpf: a.o: .*absent_(one|two|three)' err)" 3
	expect_equal missing "$(grep -c 'cannot be probed' out)" 3
}

test_what_root_can_do() {
	needs uprobes clang
	expect_status 0 perf-bpf check
	expect_match "^Linux $(uname -r) " out
	expect_equal abilities "$(grep -cE '^(BPF programs|perf events|tracepoints|uprobes) +yes$' out)" 4
	expect_match '^C source +yes: .*clang version' out
	local kprobes='no: CONFIG_KPROBE_EVENTS is off'
	[[ ! -d /sys/bus/event_source/devices/kprobe ]] || kprobes=yes
	expect_match "^kprobes +$kprobes$" out
	expect_status 0 perf-bpf check --clang-path /no/clang
	expect_match '^C source +no: cannot run /no/clang' out
}

test_what_is_missing_without_privileges() {
	needs root setpriv
	local powerless=(setpriv --bounding-set=-all --inh-caps=-all)
	expect_error 'cannot be recorded here without: BPF programs' "${powerless[@]}" perf-bpf check
	expect_match '^BPF programs +no: ' out
	expect_match 'need CAP_BPF and CAP_PERFMON' out

	object a.o "$TRACEPOINT" 1
	expect_status 1 "${powerless[@]}" perf-bpf check a.o
	expect_match 'may not load BPF programs' err
	expect_match 'verdict +unknown' out
}

test_an_anonymous_type_takes_one_line() {
	needs root
	c_source a.c <<-'EOF'
		struct { int a, b; } one = { 1 }, two[2] = { { 1 } }, *pointer;
		struct __attribute__((packed)) { char a; int b; } packed = { 1 };
		SEC("raw_tp/sys_enter") int raw(void *ctx) { return one.a + two[0].a + packed.a + !pointer; }
	EOF
	expect_status 0 perf-bpf check a.c
	expect_equal types "$(sed -nE 's/^  global ([^=]*[^= ])( =.*)?$/\1/p' out | sort)" 'one: struct
packed: struct
pointer: struct *
two: struct[2]'
}
