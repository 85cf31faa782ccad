# shellcheck shell=bash
# Helpers that record workloads/shop.c, whose stacks and weights are known.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# record_shop [OPTION]... -- [ARG]...: records a sample of bpf_output:waits for each call of spend()
# in $SHOP. The calls from browse() have wait_us from 1 to 100, which sum to 5050. The calls from
# checkout() have 1000.
record_shop() {
	local options=() shop=${SHOP:-$WORKLOADS/shop}
	needs uprobes clang
	while [[ $1 != -- ]]; do
		options+=("$1") && shift
	done
	[[ -e waits.o ]] || uapi_object waits.o <<-'EOF'
		struct wait { __u64 wait_us; __u32 bytes; __s32 change; char kind[8]; } *unused;
		struct { __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY); } waits SEC(".maps");
		SEC("uprobe") int BPF_KPROBE(spent, long amount) {
			struct wait wait = { amount, 1024 * amount, 50 - amount, "<\"low\">" };
			if (amount > 100)
				__builtin_memcpy(wait.kind, "high", 5);
			bpf_perf_event_output(ctx, &waits, BPF_F_CURRENT_CPU, &wait, sizeof(wait));
			return 0;
		}
	EOF
	record -e waits.o --attach "spent=$shop:spend" --payload waits=wait "${options[@]}" "$shop" "${@:2}"
}

# folded_sum REGEX [FILE]: prints the total weight of the folded stacks that match REGEX.
folded_sum() {
	awk -v regex="$1" '$0 ~ regex { sum += $NF } END { print sum + 0 }' "${2:--}"
}

readonly ODD_FUNCTION='</title><script>alert(1)</script>]]>&"\ (x'
readonly ODD_THREAD=$'<i>"\\\e[2J\xff'

# record_odd_shop [OPTION]...: like record_shop, but gives browse() and the thread names with
# characters that each output format has to escape.
record_odd_shop() {
	objcopy --redefine-sym "browse=$ODD_FUNCTION" "$WORKLOADS/shop" odd
	SHOP=./odd record_shop -g "$@" -- 10 "$ODD_THREAD"
}

# record_spans: records 3 slow calls of read_here(), each of which blocks once for at least 5 ms.
record_spans() {
	needs uprobes
	record -g --off-cpu -e "uprobe/$WORKLOADS/blocks:read_here" --slower-than 0 "$WORKLOADS/blocks" read 3 5
}
