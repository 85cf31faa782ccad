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

# Start-up code, such as vfs_caches_init, is in kallsyms but cannot be probed.
guest_a_glob_that_takes_in_start_up_code() {
	expect_status 0 perf-bpf stat -e 'kprobe/vfs_[cl][al][cs][he]*' -e 'kprobe/vfs_[cl][al][cs][he]*' --slower-than 0 "$CALLS" 70
	expect_match 'warning: the kernel allows no probe at vfs_caches_init.*left out; so are other' err
	expect_no_match vfs_caches out
	expect_match '^ +[0-9]+  perf_bpf_probe:vfs_llseek' out
	expect_error 'the kernel allows no probe at vfs_caches_init' perf-bpf stat -e 'kprobe/vfs_caches_init*' true
}

guest_user_calls() {
	record_calls_that_end_oddly di
}
check_user_calls() {
	expect_calls_that_end_oddly
}
