# shellcheck shell=bash
# --off-cpu reads the registers, and follows frame pointers, in its own way on each architecture.
# shellcheck source=tests/vm/off-cpu.sh
. "$TOP/tests/vm/off-cpu.sh"

guest_by_frame_pointers() {
	guest_all_cpus
}
# The newest perf would name the kernel's frames by this machine's symbols.
check_by_frame_pointers() {
	list_blocks perf-bpf
	expect_blocks "$IN_READ" 3 20
}
