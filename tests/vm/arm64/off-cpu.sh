# shellcheck shell=bash
# --off-cpu reads the registers, and follows frame pointers, in its own way on each architecture.
# shellcheck source=tests/vm/off-cpu.sh
. "$TOP/tests/vm/off-cpu.sh"

guest_by_frame_pointers() {
	guest_all_cpus
}
check_by_frame_pointers() {
	check_all_cpus
}

guest_by_dwarf() {
	guest_a_cgroup_by_dwarf
}
check_by_dwarf() {
	check_a_cgroup_by_dwarf
}
