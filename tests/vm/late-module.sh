# shellcheck shell=bash
# A module that is loaded during a run.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# write_script TEXT FILE: use.sh loads the msr driver, which reads a register for dd on dd's own CPU.
# It unloads the module once FILE has TEXT.
write_script() {
	cat >use.sh <<-SCRIPT
		export PATH=\$PATH:/sbin:/usr/sbin
		modprobe msr
		taskset -c 0 dd if=/dev/cpu/0/msr of=/dev/null bs=8 count=3 skip=2 status=none
		until grep -aq $1 $2; do sleep 0.1; done
		rmmod msr
	SCRIPT
}

before_a_module_that_comes_and_goes() {
	write_script /msr.ko perf.data
}
guest_a_module_that_comes_and_goes() {
	record -N -g -e msr:read_msr --filter 'msr == 0x10' sh use.sh
}
check_a_module_that_comes_and_goes() {
	perf-bpf script -i perf.data --comms dd -F ip,sym,dso --kallsyms /dev/null >frames 2>err
	expect_equal frames "$(grep -c ' msr_read (.*/msr\.ko' frames)" 3
}

before_trace_names_it() {
	write_script vfs_read lines
}
guest_trace_names_it() {
	perf-bpf trace -g -e msr:read_msr --filter 'msr == 0x10' sh use.sh >lines
}
check_trace_names_it() {
	expect_equal frames "$(grep -c ' msr_read+0x.* (\[msr\])' lines)" 3
}
