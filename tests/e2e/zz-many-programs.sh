# shellcheck shell=bash
# This comes last, since the kernel's teardown of so many probes holds up every run beside it.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

test_five_hundred_programs() {
	needs uprobes slow
	local programs=() number
	for number in {1..500}; do
		programs+=("exec=$CALLS;many$number=hit" "PT_REGS_PARM1(regs) < $number % 10")
	done
	object many.o "${programs[@]}"
	ulimit -Sn 1024
	record -e many.o "$CALLS" 10
	stock script -F event | awk '{ n[$1]++ } END { for (name in n) print name, n[name] }' | sort >got
	for number in {1..500}; do
		((number % 10 == 0)) || echo "perf_bpf_probe:many$number: $((number % 10))"
	done | sort | diff - got
}
