# shellcheck shell=bash
# What is chosen at report time: --weight, --hist, --dsos and --symbols. Maps as flame graphs.
# shellcheck source=tests/shop-lib.sh
. "$TOP/tests/shop-lib.sh"

test_weight_at_report_time_is_as_at_record_time() {
	record_shop -g --weight waits=wait_us -o weighed.data --
	record_shop -g --
	stock report -i weighed.data --stdio --no-children -g none -q -s comm | grep % >theirs
	ours report --weight wait_us --no-children -g none -q -s comm | grep % >table
	diff -b theirs table
	expect_match '66\.45% +till' table
	ours report --weight waits.bytes --folded >folded
	expect_equal browse "$(folded_sum ';browse;' folded)" $((5050 * 1024))
	expect_equal 'without the negative ones' "$(ours report --weight change --folded | folded_sum .)" 1225
	expect_equal periods "$(ours script --weight wait_us -G -F period | folded_sum .)" 15050
	expect_error "--weight: no event has a field 'us'" perf-bpf report -i perf.data --weight us
	expect_match '^hint: the numbers are period, wait_us, bytes, change$' err
	expect_error 'the field kind is not a number' perf-bpf report -i perf.data --weight kind

	ours report -i weighed.data --flamegraph graph.svg
	expect_match '<title>checkout \(10 ms, 10 samples, 66\.45%\)' graph.svg
	expect_match '<title>all \(15\.1 ms, 110 samples, ' graph.svg
	ours report --weight bytes --flamegraph graph.svg
	expect_match '<title>browse \(4\.9 MiB, 100 samples, 33\.55%\)' graph.svg
	ours report --weight change --flamegraph graph.svg
	expect_match '<title>browse \(1225 change, 100 samples, ' graph.svg
	ours report --flamegraph graph.svg
	expect_match '<title>browse \(100 samples, 90\.91%\)' graph.svg
}

test_histograms() {
	record_shop --weight waits=bytes --
	expect_equal histogram "$(ours report --hist wait_us -c shop)" "$(
		cat <<-EOF
			bpf_output:waits
			  wait_us: count 100, mean 50.5 us, p50 50 us, p99 99 us, max 100 us
			  in microseconds:
			      0 -   1   1  ##
			      2 -   3   2  ###
			      4 -   7   4  #####
			      8 -  15   8  #########
			     16 -  31  16  ##################
			     32 -  63  32  ###################################
			     64 - 127  37  ########################################
		EOF
	)"
	ours report --hist period -s comm,kind | grep -v '^   \|^$\| in ' >rows
	expect_equal rows "$(cat rows)" "$(
		cat <<-EOF
			bpf_output:waits  till  kind=high
			  period: count 10, mean 1000 KiB, p50 1000 KiB, p99 1000 KiB, max 1000 KiB
			bpf_output:waits  shop  kind=<"low">
			  period: count 100, mean 50.5 KiB, p50 50 KiB, p99 99 KiB, max 100 KiB
		EOF
	)"
	ours report --hist change >signed
	expect_match '^  change: count 110, mean -86\.8, p50 -6, p99 48, max 49$' signed
	expect_match '^ +-1023 - +-512 +10 ' signed
	expect_match '^ +-1 - +-1 +1 ' signed
	expect_error "--hist: no event has a field 'us'" perf-bpf report -i perf.data --hist us
}

test_dsos_and_symbols_choose_as_perf_does() {
	local choice symbol
	stock_record -e faults -e "$GETPRIORITY" -c 1 -- "$WORKLOADS/call-tree" 100
	symbol=$(stock script -F ip,sym | awk '/getpriority/ { name = $2 } END { print name }')
	for choice in --dsos=libc.so.6 '--dsos=libc.so.6,[kernel.kallsyms]' "--symbols=main,$symbol"; do
		expect_same as_printed script -F tid,time,event "$choice"
	done
	expect_same in_any_order report --stdio -n -s comm,dso --dsos libc.so.6
	expect_match '^# dso: libc\.so\.6$' ours.raw
	expect_same in_any_order report --stdio -n -s comm,sym -S "$symbol"
}

test_a_symbol_may_have_commas() {
	needs g++
	g++ -o pairs -xc++ - <<-'EOF'
		#include <unistd.h>
		char room[4][8192];
		template <int A, int B> void touch() { room[A][4096] = B; }
		int main() { touch<1, 2>(); touch<2, 3>(); touch<3, 4>(); }
	EOF
	stock_record -e faults:u -c 1 -- ./pairs
	expect_equal symbols "$(ours script -F ip,sym -S 'touch<1, 2>,touch<3, 4>' | grep -o 'touch.*' | uniq | xargs)" \
		'touch<1, 2> touch<3, 4>'
}

test_a_map_of_stacks_is_folded_and_drawn() {
	local run=(perf-bpf stat -e stacks.o)
	needs uprobes clang xmllint
	uapi_object stacks.o <<-EOF
		struct { __uint(type, BPF_MAP_TYPE_STACK_TRACE); } stacks SEC(".maps");
		struct key { __u32 pid; int user_stack; char comm[16]; int round; };
		struct value { __u64 calls, total_ns; };
		struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 64);
			 __type(key, struct key); __type(value, struct value); } spent SEC(".maps");
		SEC("uprobe/$WORKLOADS/shop:spend") int BPF_KPROBE(tally, long amount) {
			struct key key = { bpf_get_current_pid_tgid() >> 32,
					   bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK), .round = amount >= 100 };
			struct value zero = {}, *value;
			bpf_get_current_comm(key.comm, sizeof(key.comm));
			bpf_map_update_elem(&spent, &key, &zero, BPF_NOEXIST);
			if ((value = bpf_map_lookup_elem(&spent, &key)))
				value->calls++, value->total_ns += amount;
			return 0;
		}
	EOF
	expect_status 0 "${run[@]}" --folded sh -c "echo noise; $WORKLOADS/shop"
	expect_equal stacks "$(sed -E 's/(round=.);.*;(browse|checkout);(work;)?/\1;\2;/' out)" \
		"$(printf '%s\n' 'shop;round=0;browse;spend 99' 'shop;round=1;browse;spend 1' 'till;round=1;checkout;spend 10')"
	mv out folded
	record -e stacks.o "$WORKLOADS/shop"
	ours report --maps --folded | diff folded -
	expect_status 0 "${run[@]}" --sort total_ns --flamegraph graph.svg "$WORKLOADS/shop"
	expect_match '^spent:$' out
	expect_match '<title>checkout \(10 us, 66\.45%\)' graph.svg
	"${run[@]}" --flamegraph - "$WORKLOADS/shop" | xmllint --noout -

	expect_error 'cannot create no/graph.svg' "${run[@]}" --flamegraph no/graph.svg touch ran
	expect_error 'no map has both a stack and an integer value' perf-bpf stat -e cs --folded touch ran
	expect_error 'cannot share standard output' "${run[@]}" --folded --json touch ran
	[[ ! -e ran ]]
}
