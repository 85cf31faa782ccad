# shellcheck shell=bash disable=SC2016
# Kernel probes in one line, and --slower-than on each kernel.
# shellcheck source=tests/span-lib.sh
. "$TOP/tests/span-lib.sh"

guest_kernel_calls() {
	record_kernel_calls
	expect_status 0 perf-bpf stat -a -e 'kprobe:*ull_lsee?' -e fentry/null_lseek --slower-than 0 "$CALLS" 70
	expect_match '^ +70  perf_bpf_probe:null_lseek$' out
	expect_match '^ +70  perf_bpf_probe:null_lseek_1$' out
}
check_kernel_calls() {
	expect_kernel_calls
}

guest_user_calls() {
	record_calls_that_end_oddly di
}
check_user_calls() {
	expect_calls_that_end_oddly
}
