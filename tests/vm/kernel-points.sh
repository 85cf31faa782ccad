# shellcheck shell=bash disable=SC2016
# Probe points and arguments in the kernel, with only its BTF.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

before_arguments_from_btf() {
	filter args.o '' \
		'seek=null_lseek file->f_mode offset' '(a & 1) && b % 7UL == 0' \
		'deep=null_lseek file->f_path.dentry->d_name.name:string file->f_inode->i_rdev %si:s16 orig' \
		'a < 0 && b == (1 << 20 | 3) && c == 69' \
		'back=null_lseek%return $retval' 'a == 0' \
		'glob=*ul[l]_lseek offset' 'a < 5'
}
guest_arguments_from_btf() {
	record -e args.o "$CALLS" 70
}
check_arguments_from_btf() {
	expect_counts seek 10 deep 1 back__return 70 glob 5
	expect_fields seek 'f_mode=0x[0-9a-f]+ offset=63' 1
	expect_fields deep 'name="null" i_rdev=0x100003 si=69 orig=0' 1
}

before_arguments_from_the_btf_of_a_module() {
	filter ovl.o '' 'ovl=ovl_llseek $params' 'b == 69 && c == 0'
}
guest_arguments_from_the_btf_of_a_module() {
	if [[ -e /sys/kernel/btf/overlay ]]; then
		record -e ovl.o "$CALLS" -f /etc/passwd 70
	else
		expect_error 'neither BTF \(CONFIG_DEBUG_INFO_BTF(_MODULES)?\) nor DWARF for ovl_llseek' \
			perf-bpf record -e ovl.o true
	fi
}
check_arguments_from_the_btf_of_a_module() {
	# Modules have BTF from Linux 5.11.
	[[ $SERIES != 5.10 ]] || return 0
	expect_counts ovl 1
	expect_fields ovl 'file=0xffff[0-9a-f]{12} offset=69 whence=0' 1
}

before_system_calls() {
	filter calls.o '' \
		'max=sys_sched_get_priority_max policy' 'a % 7UL == 0' \
		'failed=sys_sched_get_priority_max%return $retval' 'a == -22' \
		'seek=sys_lseek $params' 'b == 69 && c == 0' \
		'open=sys_openat dfd filename[5] filename:string@user' "a == -100 && b == 'z'"
}
guest_system_calls() {
	record -e calls.o "$CALLS" -f /dev/zero 70
	expect_match 'warning: sys_lseek is probed at its wrapper __x64_sys_lseek, where PT_REGS_PARM1 is not' err
}
# Of the policies 0 to 69, the kernel knows six, and from Linux 6.12 SCHED_EXT too.
check_system_calls() {
	expect_counts max 10 seek 1 open 1
	expect_fields failed__return retval=-22 "$([[ $SERIES == @(5.10|6.1) ]] && echo 64 || echo 63)"
	expect_fields seek 'fd=0x[0-9a-f]+ offset=69 whence=0x0' 1
	expect_fields open 'dfd=-100 filename=(122|0x7a) filename_2="/dev/zero"' 1
}

# Both take the offset second, but their other parameters differ, so the glob makes two events.
before_sites_with_different_layouts() {
	filter glob.o '' 'both=[kn][su][yl][sl]_lseek $params' 'b == 69'
}
guest_sites_with_different_layouts() {
	record -e glob.o "$CALLS" 70
}
check_sites_with_different_layouts() {
	expect_counts both 1 both_1 1
}

before_namesakes_clones_and_addresses() {
	object names.o next=s_next 1 switch=finish_task_switch 1
	filter clone.o '' 'switch=finish_task_switch %di' 1
	object address.o seek=0x0123456789abcdef "$SEEK_1_IN_7"
}
# The tracer has functions named s_next too, which it lets nobody probe.
# A task's own events are off when finish_task_switch starts, hence -a.
guest_namesakes_clones_and_addresses() {
	local switch
	switch=$(awk '$3 ~ /^finish_task_switch(\.isra\.0)?$/ { print $3 }' /proc/kallsyms)
	grep -E ' (s_next|null_lseek)$' /proc/kallsyms >symbols
	record -a -v -e names.o sleep 0.1
	expect_equal sites "$(grep -c 'probe:next at s_next: ' err)" "$(grep -c s_next symbols)"
	expect_match "probe:switch at $switch: " err
	expect_match 'probe:switch: [1-9][0-9]* samples kept' err
	expect_match 'warning: perf_bpf_probe:next: the kernel refuses [1-9] of its' err
	record -e clone.o true
	# Debian's 5.10 has no clone of it.
	if [[ $SERIES == 5.10 ]]; then
		expect_no_match 'is compiled as' err
	else
		expect_match 'warning: finish_task_switch is compiled as finish_task_switch.isra.0' err
	fi
	sed -i "s/0123456789abcdef/$(awk '/null_lseek/ { print $1 }' symbols)/g" address.o
	record -e address.o "$CALLS" 70
}
check_namesakes_clones_and_addresses() {
	(($(grep -c s_next symbols) > 1))
	expect_counts seek 10
}

before_bad_kernel_points() {
	filter typo.o '' x=null_lseak 1
	filter wide.o '' 'x=*' 1
	filter name.o '' 'x=null_lseek ofset' 1
	filter line.o '' x=null_lseek:1 1
}
guest_bad_kernel_points() {
	expect_error 'the nearest (name is|names are) null_lseek' perf-bpf record -e typo.o true
	expect_error 'matches more than 1000 places' perf-bpf record -e wide.o true
	expect_error 'it has file, offset, orig' perf-bpf record -e name.o true
	expect_error 'a line needs DWARF' perf-bpf record -e line.o true
	expect_error 'is not the build of the kernel that is running' \
		perf-bpf record --vmlinux "$CALLS" -e line.o true
}
