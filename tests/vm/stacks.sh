# shellcheck shell=bash
# Kernels differ in what their walk of frame pointers does at a uprobe and below a return probe.
# shellcheck source=tests/stacks-lib.sh
. "$TOP/tests/stacks-lib.sh"

before_direct_caller() {
	entries_object entries.o
}
guest_direct_caller() {
	record_entries entries.o
}
check_direct_caller() {
	expect_direct_callers
}

before_return_probes() {
	returns_object "$FRAMED" several.o
	object one.o "exec=$FRAMED;inner=inner%return" 0 "exec=$FRAMED;leaf=leaf" 1
}
guest_return_probes() {
	record_returns "$FRAMED" one.o fp
	mv perf.data one.data
	record_returns "$FRAMED" several.o fp
	cat /sys/devices/system/clocksource/clocksource0/available_clocksource >clocks
}
check_return_probes() {
	# Older kernels find QEMU's TSC unstable. perf's own clock could then give a sample the time of
	# a later call.
	stock evlist -v >evlist.txt
	if grep -q tsc clocks; then
		expect_no_match use_clockid evlist.txt
	else
		expect_match 'use_clockid: 1.*clockid: 1' evlist.txt
	fi
	expect_returns
	mv one.data perf.data
	expect_returns
}

before_below_a_return_kprobe() {
	object kernel.o seek=null_lseek 1 'llseek=ksys_lseek%return' 0
}
guest_below_a_return_kprobe() {
	record -a -m 2M --call-graph unwind -e kernel.o "$CALLS" 3
	grep -c ' arch_rethook_trampoline$' /proc/kallsyms >rethook || true
}
# An older kernel's own frames end at its trampoline.
check_below_a_return_kprobe() {
	local above=kretprobe_trampoline
	[[ $(<rethook) == 0 ]] || above='.*do_syscall_64 entry_SYSCALL_64_after_hwframe'
	perf-bpf script -F ip,sym | awk '{ printf "%s%s", $2, NF ? " " : "\n" }' >stacks.txt
	expect_equal 'whole stacks' \
		"$(grep -cE "^null_lseek .*ksys_lseek $above [^ ]+ hit inner outer run_thread lead main .* _start $" stacks.txt)" 3
}
