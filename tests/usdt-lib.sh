# shellcheck shell=bash
# Helpers for the tests of USDT markers, on this machine and in the VMs.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

# markers_object HEADER: compiles a.o, which includes HEADER. Its programs keep the hits of
# ./markers whose arguments have the right values.
markers_object() {
	compile_bpf a.o -I"$TOP/include" <<-EOF
		#include <perf-bpf.h>
		#include <$1>
		#define MARKER(name, ...) SEC("usdt/./markers:shop:" #name) int BPF_USDT(name, ##__VA_ARGS__)
		MARKER(widths, long a, long b, long c, long d, long e)
		{
			return a == -3 && b == 65535 && c == -200000 && d == 2 && e == -3;
		}
		MARKER(globals, long total, long second) { return total == 5 && second == -6; }
		MARKER(indexed, long index, long value) { return index == 2 && value == -4; }
		MARKER(local, long fixed, long indexed) { return fixed == 12 && indexed == 13; }
		MARKER(twice, long value) { return value == 20 || value == 200 || value == 7; }
		MARKER(guarded, long value) { return 2 * (value == 2); }
		MARKER(none) { long value; return !bpf_usdt_arg_cnt(ctx) && bpf_usdt_arg(ctx, 0, &value) == -2; }
		$(licence)
	EOF
}

read_fields() {
	stock script -F trace:event,trace >fields.txt
}

# expect_marker PROVIDER:NAME FIELDS COUNT: COUNT samples of the marker must have these FIELDS. Call
# read_fields first.
expect_marker() {
	expect_equal "samples of $1 with '$2'" "$(grep -cE "sdt_$1: +\([^)]*\) ?$2\$" fields.txt)" "$3"
}

expect_all_markers() {
	read_fields
	expect_marker shop:widths 'arg1=-3 arg2=65535 arg3=-200000 arg4=2 arg5=-3' 10
	expect_marker shop:globals 'arg1=5 arg2=-6' 10
	expect_marker shop:indexed 'arg1=2 arg2=-4' 10
	expect_marker shop:local 'arg1=12 arg2=13' 10
	expect_marker shop:twice arg1=20 10
	expect_marker shop:twice arg1=200 10
	expect_marker shop:twice arg1=7 10
	expect_marker shop:guarded arg1=2 10
	expect_marker shop:none '' 10
}

# build_wide: builds ./wide for x86-64. Its marker wide:all has 12 operands, one of them indexed.
build_wide() {
	cc -xc -o wide - <<-'EOF'
		#include <sys/sdt.h>
		short table[] = { 10, -20, 30 };
		void pass(long i) {
			__asm__ volatile(STAP_PROBE_ASM(wide, all, -1@%%ah -2@(%%rdi,%%rsi,2) 1@$3 -8@$-4 4@$5 8@$6
							1@$7 8@$8 2@$9 8@$10 8f@%%xmm0 -8@%%rsi)
					 STAP_PROBE_ASM(wide, plain, -8@%%rsi) :: "a"(0xfe00), "D"(table), "S"(i));
		}
		int main(void) { for (int i = 0; i < 30; i++) pass(i % 3); }
	EOF
}

expect_wide() {
	read_fields
	expect_marker wide:all 'arg1=-2 arg2=-20 arg3=3 arg4=-4 arg5=5 arg6=6 arg7=7 arg8=8 arg9=9 arg10=10 arg11=0x0 arg12=1' 10
	expect_marker wide:plain arg1=2 10
}
