# shellcheck shell=bash
# --slower-than on arm64, where a call leaves nothing on the stack and Go has another register.
# shellcheck source=tests/span-lib.sh
. "$TOP/tests/span-lib.sh"

guest_kernel_calls() {
	record_kernel_calls
	cat /proc/kallsyms >kallsyms
}
check_kernel_calls() {
	expect_kernel_calls --kallsyms kallsyms
}

guest_user_calls() {
	record_calls_that_end_oddly x0
}
check_user_calls() {
	expect_calls_that_end_oddly
}

before_goroutines() {
	GOARCH=arm64 build_goroutines
}
guest_goroutines() {
	record_goroutines
}
check_goroutines() {
	expect_goroutines
}
