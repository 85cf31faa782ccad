# shellcheck shell=bash
# Lockdown cannot be undone, so this file comes last.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

before_lockdown_is_named() {
	object seek.o seek=null_lseek 1
}
guest_lockdown_is_named() {
	echo confidentiality >/sys/kernel/security/lockdown
	expect_error . perf-bpf record -e seek.o true
	expect_match lockdown err
}
