# shellcheck shell=bash
# perf bpf stat and record --maps.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

# block NAME: the lines of one table in "out".
block() {
	sed -n "/^$1:\$/,/^\$/p" out | sed '1d; /^$/d'
}

# expect_block NAME: against the text on stdin.
expect_block() {
	block "$1" >got
	diff -u - got >&2 || fail "the table $1 differs"
}

tally_object() {
	program tally.o <<-'EOF'
		enum parity { EVEN, ODD };
		struct key { enum parity parity; char comm[16]; };
		struct value { u64 calls; long sum; bool seen; };
		MAP(by_parity, PERCPU_HASH, struct key, struct value, 8);
		MAP(by_rest, ARRAY, u32, u32, 100);
		MAP(secret, HASH, u32, u32, 1);
		PERF_BPF_HIDE(secret);
		const volatile int setting = 3;
		u64 total;
		struct { short last; char word[4]; } state = { -1, "a\033b" };
		ON_HIT int tally(void *ctx) {
			struct key key = { HIT % 3UL == 1 ? ODD : EVEN };
			struct value *value, zero = {};
			u32 rest = HIT < 6 ? 7 : 42, *count = bpf_map_lookup_elem(&by_rest, &rest);
			bpf_get_current_comm(key.comm, sizeof(key.comm));
			bpf_map_update_elem(&by_parity, &key, &zero, BPF_NOEXIST);
			value = bpf_map_lookup_elem(&by_parity, &key);
			if (value) {
				__sync_fetch_and_add(&value->calls, 1);
				__sync_fetch_and_add(&value->sum, -HIT);
				value->seen = true;
			}
			if (count)
				__sync_fetch_and_add(count, 1);
			__sync_fetch_and_add(&total, 1);
			return HIT % 7UL == 0;
		}
	EOF
}

test_counts_and_tables() {
	local last=$(($(nproc) - 1))
	needs uprobes
	tally_object
	counted -e tally.o -e "$TRACEPOINT" sh -c "taskset -c 0 $CALLS -t 1 70; taskset -c $last $CALLS -k 1 70"
	[[ ! -e perf.data ]]
	expect_match '^ +40  perf_bpf_probe:hit$' out
	expect_block by_parity <<-'EOF'
		  parity  comm   calls    sum  seen
		  EVEN    calls    188  -6532  true
		  ODD     calls     92  -3128  true
	EOF
	expect_block by_rest <<-'EOF'
		  key  value
		   42    256
		    7     24
	EOF
	expect_equal globals "$(block globals | sort)" '  state  last=-1 word=a\x1bb'$'\n''  total  280'
	expect_no_match 'secret|setting' out
	expect_equal messages "$(cat err)" ''
}

test_ordinary_events_are_counted() {
	take_tracepoint
	notes notes.o ON_CALL CALL 'CALL % 7UL == 0'
	start_bystander
	counted -e notes.o -e faults:u "$CALLS" -t 2 -k 2 70
	expect_match "^ +350  $TRACEPOINT\$" out
	expect_match '^ +50  bpf_output:notes$' out
	expect_match '^ +[1-9][0-9]+  faults:u$' out
}

test_sort_top_and_json() {
	needs uprobes jq
	tally_object
	counted -e tally.o --sort sum --top 1 "$CALLS" 70
	expect_block by_parity <<-'EOF'
		  parity  comm   calls   sum  seen
		  ODD     calls     23  -782  true
		  (1 more)
	EOF
	counted -e tally.o --sort key --json sh -c "echo noise; $CALLS 70"
	expect_json '.[].events' '[{"name":"perf_bpf_probe:hit","count":10}]'
	expect_json '.[].maps.by_rest' '[{"key":7,"value":6},{"key":42,"value":64}]'
	expect_json '.[].maps.by_parity[0]' \
		'{"key":{"parity":"EVEN","comm":"calls"},"value":{"calls":47,"sum":-1633,"seen":true}}'
	expect_json '.[].globals | [.total, .state]' '[70,{"last":-1,"word":"a\u001bb"}]'

	record --maps -e tally.o "$CALLS" 70
	expect_match '^  total  70$' out
	expect_samples perf_bpf_probe:hit 10
	record --maps -o - -e tally.o "$CALLS" 70
	expect_match '^  total  70$' err
}

test_intervals() {
	needs uprobes jq
	tally_object
	counted -e tally.o -I 20 --clear --json sh -c "$CALLS 70; sleep 0.1; $CALLS 70; sleep 0.1; $CALLS 7"
	expect_json 'length > 3' true
	expect_json '[.[].events[0].count] | add' 21
	expect_json '[.[].maps.by_parity[].value.calls] | [length > 0, max <= 47]' '[true,true]'
	expect_json '[.[].maps.by_rest[].value] | [length > 0, max <= 64]' '[true,true]'
	expect_json 'any(.maps.by_parity == [] and .globals.total == 70)' true
	counted -e tally.o -I 10 --interval-count 3 sleep 30
	expect_equal intervals "$(grep -c '^# after' out)" 3
	perf-bpf stat -e tally.o -I 10 sleep 30 2>err | head -n 1 >out
	expect_match '^# after' out
	[[ ! -s err ]]
}

test_a_running_target_and_a_signal() {
	local counter
	needs uprobes
	tally_object
	start_calls -t 2 -k 1 -s stay 70
	perf-bpf stat -e tally.o -I 10 -p "$target" >out 2>err &
	counter=$!
	eventually 60 test -s out
	rm go
	eventually 60 test -e stay
	kill -TERM "$counter"
	expect_exit "$counter" 143
	rm stay
	expect_equal count "$(awk '/perf_bpf_probe:hit/ { n += $1 } END { print n }' out)" 40
	expect_equal total "$(grep total out | tail -n 1)" '  total  280'
}

test_histograms() {
	needs uprobes jq
	program hist.o <<-'EOF'
		struct key { bool odd; u32 slot; };
		struct slots { u32 slots[8]; };
		MAP(sizes, ARRAY, u32, u64, 64); PERF_BPF_HIST_LOG2(sizes);
		MAP(tens, HASH, struct key, u64, 64); PERF_BPF_HIST_LINEAR(tens, 10);
		MAP(plain, HASH, u32, struct slots, 4);
		u32 global[200];
		static void count(void *map, void *key) {
			u64 one = 1, *value = bpf_map_lookup_elem(map, key);
			if (value) ++*value; else bpf_map_update_elem(map, key, &one, BPF_ANY);
		}
		ON_HIT int tally(void *ctx) {
			u32 slot = perf_bpf_log2(HIT), nine = 9;
			struct key key;
			struct slots value = { { 0, 0, 2, 0, 1 } };
			__builtin_memset(&key, 0, sizeof(key));
			key.odd = HIT & 1; key.slot = HIT / 10UL;
			count(&sizes, &slot);
			count(&tens, &key);
			bpf_map_update_elem(&plain, &nine, &value, BPF_ANY);
			global[1] = global[199] = 5;
			return 0;
		}
	EOF
	counted -e hist.o --hist plain --hist global=2 "$CALLS" 21
	expect_block sizes <<-'EOF'
		   0 -  1  2  ##########
		   2 -  3  2  ##########
		   4 -  7  4  ####################
		   8 - 15  8  ########################################
		  16 - 31  5  #########################
	EOF
	expect_block tens <<-'EOF'
		  odd=false
		   0 -  9  5  ########################################
		  10 - 19  5  ########################################
		  20 - 29  1  ########
		  odd=true
		   0 -  9  5  ########################################
		  10 - 19  5  ########################################
	EOF
	expect_block plain <<-'EOF'
		  key=9
		   4 -  7  2  ########################################
		   8 - 15  0
		  16 - 31  1  ####################
	EOF
	expect_block global <<-'EOF'
		    2 -   3  5  ########################################
		     ...
		  398 - 399  5  ########################################
	EOF
	counted -e hist.o --json "$CALLS" 3
	expect_json '.[].maps.sizes' '[{"buckets":[{"min":0,"max":1,"count":2},{"min":2,"max":3,"count":1}]}]'
	expect_error 'global has a slot outside 0 to 63' perf-bpf stat -e hist.o --hist global "$CALLS" 1
}

test_stacks_have_names_after_the_process_has_gone() {
	needs uprobes jq
	program stacks.o <<-'EOF'
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); __uint(max_entries, 1024);
			 __uint(key_size, 4); __uint(value_size, 127 * 8); } stacks SEC(".maps");
		struct key { u32 pid; int user_stack_id; };
		MAP(by_pid, HASH, struct key, u64, 64);
		typedef int stack_id;
		MAP(by_stack, HASH, stack_id, u64, 64);
		SEC("perf_event") int tally(struct bpf_perf_event_data *ctx) {
			struct key key = { bpf_get_current_pid_tgid() >> 32 };
			u64 one = 1;
			if (ctx->addr >> 32 != 5)
				return 0;
			key.user_stack_id = bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK);
			bpf_map_update_elem(&by_pid, &key, &one, BPF_ANY);
			bpf_map_update_elem(&by_stack, &key.user_stack_id, &one, BPF_ANY);
			return 1;
		}
	EOF
	counted -e stacks.o --attach tally=faults -c 1 --json "$WORKLOADS/faults" 40 2
	expect_json '.[].events' '[{"name":"faults","count":120}]'
	expect_json '[.[].maps.by_pid[].key | select(.user_stack_id[0] | startswith("touch+0x")).pid] | unique | length' 3
	expect_json '[.[].maps.by_stack[].key[0] | sub("\\+.*"; "")] | unique' '["touch"]'
	counted -e stacks.o --attach tally=faults -c 1 "$WORKLOADS/faults" 40
	expect_match '^        touch\+0x[0-9a-f]+$' out
}

test_many_entries_and_a_full_map() {
	needs uprobes
	program full.o <<-'EOF'
		struct big { u64 number; char room[400]; };
		MAP(seen, HASH, u64, struct big, 25000);
		ON_HIT int tally(void *ctx) {
			struct big big = { HIT };
			bpf_map_update_elem(&seen, &big.number, &big, BPF_ANY);
			return 0;
		}
	EOF
	counted -e full.o "$CALLS" 25001
	expect_equal rows "$(block seen | sort -u | wc -l)" 25001
	expect_match 'warning: the map seen was full' err
}

test_maps_of_the_whole_machine_are_named_as_such() {
	take_tracepoint
	program all.o <<<'u64 calls; ON_CALL int tally(void *ctx) { calls++; return 1; }'
	counted -e all.o true
	expect_match "all.o: its maps hold the whole machine's activity" err
}

test_bad_options() {
	needs uprobes
	tally_object
	expect_error 'no event given' perf-bpf stat true
	expect_error '--clear needs -I' perf-bpf stat -e tally.o --clear true
	expect_error '-I: "1s" is not a whole number' perf-bpf stat -e tally.o -I 1s true
	expect_error '--top: "0" is not a positive' perf-bpf stat -e tally.o --top 0 true
	expect_error 'no map has a field cals' perf-bpf stat -e tally.o --sort cals true
	expect_match 'the fields are: .*calls' err
	expect_error '--hist: no map or global called nope' perf-bpf stat -e tally.o --hist nope true
	expect_error 'by_parity cannot be drawn as a histogram' perf-bpf stat -e tally.o --hist by_parity true
	expect_error 'need --maps' perf-bpf record -e tally.o --top 3 true
	expect_error 'cannot write to stdout' sh -c 'perf-bpf stat -e tally.o true >/dev/full'
	expect_status 3 perf-bpf stat -e tally.o "$CALLS" -x 3 1
}
