# shellcheck shell=bash
# Objects written for libbpf, tail calls, and --set, --attach and --skip.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

test_uprobes() {
	needs uprobes perf
	uapi_object a.o <<-EOF
		static __attribute__((noinline)) int multiple(long n, long of) { return !((unsigned long)n % of); }
		SEC("uprobe/$CALLS:hit") int BPF_KPROBE(entered, long n) { return multiple(n, 7); }
		SEC("uretprobe/$CALLS:hit") int BPF_KRETPROBE(left, long n) { return multiple(n, 10); }
		SEC("uprobe.s/$CALLS:hit+0") int BPF_KPROBE(sleepy, long n) {
			long word;
			return bpf_copy_from_user(&word, 8, (void *)PT_REGS_SP(ctx)) == 0 && n < 5;
		}
	EOF
	record -e a.o "$CALLS" -t 2 -c 3 700
	expect_samples perf_bpf_probe:entered 300
	expect_samples perf_bpf_probe:left 210
	expect_samples perf_bpf_probe:sleepy 15
}

test_tracepoints() {
	needs perf
	take_tracepoint
	object a.o "tp/${TRACEPOINT/://}" "$TRACEPOINT_1_IN_7"
	record -e a.o "$CALLS" 700
	expect_samples "$TRACEPOINT" 100
	object b.o tracepoint 'words[2] < 3'
	record -e b.o --attach "program0=$TRACEPOINT" "$CALLS" 700
	expect_samples "$TRACEPOINT" 3
}

test_tail_calls() {
	needs uprobes perf
	take_tracepoint
	uapi_object a.o <<-EOF
		SEC("uprobe") int callee(struct pt_regs *regs) { return $HIT_1_IN_7; }
		SEC("!$TRACEPOINT") int tenth(unsigned long *words) { return words[2] % 10 == 0; }
		SEC("!sched:sched_switch") int orphan(void *ctx) { return 0; }
		struct { __uint(type, BPF_MAP_TYPE_PROG_ARRAY); __uint(max_entries, 1); __type(key, int);
			__array(values, int (void *)); } new SEC(".maps") = { .values = { (void *)callee } };
		unsigned int SEC("maps") old[4] = { BPF_MAP_TYPE_PROG_ARRAY, 4, 4, 3 };
		SEC("$ON_HIT") int hit(void *ctx) { bpf_tail_call(ctx, &new, 0); return 1; }
		SEC("$TRACEPOINT") int point(void *ctx) { bpf_tail_call(ctx, &old, 2); return 1; }
	EOF
	record -e 'a.o/map:old.value[2]=tenth/' "$CALLS" 700
	expect_samples perf_bpf_probe:hit 100
	expect_samples "$TRACEPOINT" 70
	expect_equal events "$(stock evlist | grep -vc '^#')" 2
	expect_equal idle "$(grep 'never runs' err | cut -d' ' -f4)" orphan
}

# Only the workload runs the files that these probe. The kinds that the kernel runs for every task
# are in tests/vm.
test_programs_that_only_feed_globals() {
	needs uprobes perf
	cp "$WORKLOADS/marked" .
	uapi_object a.o <<-EOF
		#include <bpf/usdt.bpf.h>
		long step = -1, entries, returns;
		SEC("usdt/./marked:marked:step") int BPF_USDT(marker, long n) { step = n; return 0; }
		SEC("uprobe.multi/./marked:hit") int multi(void *ctx) { entries++; return 0; }
		SEC("uretprobe.multi") int back(void *ctx) { returns++; return 0; }
		SEC("uprobe/./marked:hit") int BPF_KPROBE(stepped, unsigned long n) { return step == n && n % 7 == 0; }
		SEC("uprobe/./marked:hit") int BPF_KPROBE(returned, long n) { return returns == n && entries >= n; }
	EOF
	# shellcheck disable=SC2016 # the workload's shell expands it
	record -e a.o --attach back=./marked:hit sh -c './marked 700; exit $?'
	expect_samples perf_bpf_probe:stepped 100
	expect_samples perf_bpf_probe:returned 700
	expect_equal notices "$(grep -c 'run for every task' err)" 1

	expect_status 3 perf-bpf record -e a.o --skip stepped,returned sh -c 'exit 3'
	expect_equal samples "$(stock script | wc -l)" 0
	PATH=$PWD:$PATH expect_error '/marked has no USDT marked:ste$' perf-bpf check a.o --attach marker=marked:marked:ste
	expect_match '^hint: the nearest name is marked:step$' err
}

test_kinds_that_change_the_machine_are_not_loaded() {
	needs uprobes perf
	local section arguments=()
	for section in xdp xdp_drop tc tcx/ingress lsm/file_open cgroup/skb fmod_ret/f struct_ops/f raw_tp.w/f; do
		# The verifier would reject each.
		arguments+=("$section" 'words[9999]')
	done
	object a.o "${arguments[@]}" "$ON_HIT" "$HIT_1_IN_7"
	record -e a.o "$CALLS" 70
	expect_samples perf_bpf_probe:hit 10
	expect_equal warnings "$(grep -c 'is not loaded: its kind can change what the machine does' err)" 9
	expect_error 'none of its programs would run' perf-bpf record -e a.o --skip program9 true
	expect_error 'cannot be attached' perf-bpf record -e a.o --attach program0=eth0 true
}

test_attach_and_skip() {
	needs uprobes perf slow
	object a.o uprobe "$HIT_1_IN_7" 'uretprobe//no/such:f' 'PT_REGS_RC(regs) < 4' \
		"exec=$CALLS;moved=never_called" 'PT_REGS_PARM1(regs) < 5' kprobe/absent 'PT_REGS_PARM1(regs) < 6' \
		'no section at all' 1 '?uprobe//no/such:f' 1
	record -e a.o --attach "program0=$CALLS:hit" --attach "program1=$CALLS:hit" --attach program2=hit \
		--attach "program3=$CALLS:hit" --skip program4 "$CALLS" 70
	expect_samples perf_bpf_probe:program0 10
	expect_samples perf_bpf_probe:program1 4
	expect_samples perf_bpf_probe:moved 5
	expect_samples perf_bpf_probe:program3 6
	expect_match 'program5 .* is not loaded: its section starts with \?' err
	expect_no_match program4 err
}

settable_object() {
	uapi_object a.o <<-EOF
		enum side { LEFT, RIGHT = -4 };
		const volatile unsigned char every = 1;
		const volatile int below = 1000;
		const volatile bool on;
		const volatile enum side side;
		const volatile char comm[8];
		static const volatile long hidden;
		const int built_in = 1;
		struct { int pad; unsigned long long big[2]; int bits : 3; } config = { 1 };
		short list[3] = { 9, 9, 9 };
		long zeroed;
		SEC("$ON_HIT") int hit(struct pt_regs *regs) {
			unsigned long n = PT_REGS_PARM1(regs);
			return n % every == 0 && -(int)n > below && on && side == RIGHT && comm[0] == ' ' &&
				comm[2] == ',' && !comm[4] && hidden == 16 && config.pad == 1 &&
				config.big[1] == ~0ULL && list[0] == 1 && list[1] == -2 && !list[2] && zeroed == 10;
		}
	EOF
}

test_set() {
	needs uprobes perf
	settable_object
	record -e a.o --set every=2 --set every=7 --set below=-350 --set on=true --set side=RIGHT \
		--set 'comm= a,=' --set hidden=0x10 --set 'config.big[1]=18446744073709551615' \
		--set 'list=1, -2' --set 'zeroed = 010' -e a.o "$CALLS" 700
	expect_samples perf_bpf_probe:hit 50
	expect_samples perf_bpf_probe:hit_1 0
}

test_bad_settings() {
	settable_object
	local option value message
	while IFS='|' read -r option value message; do
		expect_error "$message" perf-bpf record -e a.o "$option" "$value" touch ran
	done <<-'EOF'
		--set|every=256|a.o: --set every: "256" is not a whole number from 0 to 255
		--set|every=-1|"-1" is not a whole number from 0 to 255
		--set|below=2147483648|from -2147483648 to 2147483647
		--set|below=1.5|"1.5" is not a whole number
		--set|below=|"" is not a whole number
		--set|on=2|"2" is neither true nor false
		--set|side=UP|it also takes the names LEFT, RIGHT
		--set|comm=12345678|has 8 bytes, and there is room for 7
		--set|list=1,2,3,4|room for 3 values
		--set|list[3]=1|the array has 3 items
		--set|config=1|its type is no number
		--set|config.bits=1|a bit field cannot be set
		--set|config.nope=1|there is no member "nope"
		--set|built_in=2|const without volatile
		--set|evry=1|hint: it has .*every
		--set|every|--set: "every" is not NAME=VALUE
		--skip|hti|a.o: --skip: there is no program hti
		--attach|hti=f|hint: the object has hit$
		--attach|hit=|the target is empty
		--attach|hit=a b|has a space in its function
	EOF
	expect_error '--set: must follow the -e of a BPF object' perf-bpf record --set a=1 -e a.o true
	expect_error '--skip names this program too' perf-bpf record -e a.o --skip hit --attach hit=f true
	[[ ! -e ran && ! -e perf.data ]]
}

test_nothing_is_pinned() {
	needs uprobes slow
	uapi_object a.o <<-EOF
		struct { __uint(type, BPF_MAP_TYPE_ARRAY); __uint(max_entries, 1); __type(key, int);
			__type(value, int); __uint(pinning, LIBBPF_PIN_BY_NAME); } pin$$ SEC(".maps");
		SEC("$ON_HIT") int hit(void *ctx) { return 1; }
	EOF
	record -e a.o true
	expect_match "the map pin$$ is this run's own" err
	[[ ! -e /sys/fs/bpf/pin$$ ]]
}
