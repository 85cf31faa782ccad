# shellcheck shell=bash
# A module that is loaded during a run.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# The msr driver reads a register for dd, on dd's own CPU. The module goes once it is in the file.
before_a_module_that_comes_and_goes() {
	cat >use.sh <<-'SCRIPT'
		export PATH=$PATH:/sbin:/usr/sbin
		modprobe msr
		taskset -c 0 dd if=/dev/cpu/0/msr of=/dev/null bs=8 count=3 skip=2 status=none
		until grep -aq /msr.ko perf.data; do sleep 0.1; done
		rmmod msr
	SCRIPT
}
guest_a_module_that_comes_and_goes() {
	record -N -g -e msr:read_msr --filter 'msr == 0x10' sh use.sh
}
check_a_module_that_comes_and_goes() {
	perf-bpf script -i perf.data --comms dd -F ip,sym,dso --kallsyms /dev/null >frames 2>err
	expect_equal frames "$(grep -c ' msr_read (.*/msr\.ko' frames)" 3
}
