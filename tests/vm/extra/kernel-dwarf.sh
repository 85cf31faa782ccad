# shellcheck shell=bash
# Probe points in the kernel's DWARF. Its debug package takes gigabytes, so this runs only by name:
#
#   KERNEL_DEBUG=FOLDER-IT-IS-UNPACKED-IN tests/run-vm 6.1 tests/vm/extra/kernel-dwarf.sh
#
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

before_kernel_dwarf() {
	local vmlinux=("${KERNEL_DEBUG:-}"/usr/lib/debug/boot/vmlinux-"$SERIES".*) module
	[[ -n ${KERNEL_DEBUG:-} && -e ${vmlinux[0]} ]] || skip "needs this kernel's debug package in \$KERNEL_DEBUG"
	module=$(find "$KERNEL_DEBUG/usr/lib/debug/lib/modules/$SERIES".* -name overlay.ko)
	echo "${vmlinux[0]}" >vmlinux
	filter dwarf.o '' \
		'inlined=vfs_llseek offset whence' 'a % 7UL == 0 && b == 0' \
		'line=ksys_lseek:9 offset' 'a == 69' \
		'global=null_lseek@drivers/char/mem.c offset init_task.comm:string pid_max' 'a == 69 && c > 300' \
		"module=$module;ovl=ovl_llseek:2 offset file->f_mode" 'a % 7UL == 0 && (b & 1)'
}
guest_kernel_dwarf() {
	record -v --vmlinux "$(<vmlinux)" -e dwarf.o sh -c '"$0" 70; "$0" -f /etc/passwd 70' "$CALLS"
	expect_match 'vfs_llseek, inlined at ksys_lseek' err
}
check_kernel_dwarf() {
	expect_counts line 2 ovl 10 global 1
	expect_fields inlined 'offset=63 whence=(0|0x0)' 3
	expect_fields global 'offset=69 comm="swapper/0" pid_max=[0-9]+' 1
}
