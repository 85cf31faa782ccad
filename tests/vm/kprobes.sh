# shellcheck shell=bash
# Probes on functions of the kernel and of modules.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

before_fork_example() {
	compile_bpf filter.o <"$TOP/Documentation/examples/fork.bpf.c"
}
guest_fork_example() {
	local missed=
	# Linux 5.10 counts a miss for the fault that ends its walk of the user's stack.
	[[ $SERIES != 5.10 ]] || missed='(, [1-3] missed machine-wide)?'
	record -g --event filter.o "$CALLS" -c 3 0
	expect_match "perf_bpf_probe:fork: 3 samples kept, 0 lost, [0-9]+ hits machine-wide$missed \\]" err
}
check_fork_example() {
	expect_clean_reading
	expect_match '^perf_bpf_probe:fork: type: 2.* sample_type: IP\|TID\|TIME\|CALLCHAIN\|CPU\|PERIOD\|RAW,' evlist.txt
	expect_equal samples \
		"$(grep -cE '^calls +[0-9]+ \[00[0-2]\] +[0-9.]+: perf_bpf_probe:fork: \(ffffffff[0-9a-f]{8}\)$' script.txt)" 3
	stock report --stdio --no-children -s comm,dso,sym >report.txt
	expect_match '100.00% +calls +\[kernel.kallsyms\] +\[k\] kernel_clone' report.txt
	expect_match ' do_syscall_64$' report.txt
	expect_match ' _Fork$' report.txt
}

before_counts_are_exact() {
	object seek.o seek=null_lseek "$SEEK_1_IN_7" even=null_lseek 'PT_REGS_PARM2(regs) & 2'
}
guest_counts_are_exact() {
	record -o one.data -e seek.o "$CALLS" 700
	record -o nine.data -e seek.o "$CALLS" -t 8 -c 20 700
}
check_counts_are_exact() {
	expect_samples perf_bpf_probe:seek 100 one.data
	expect_samples perf_bpf_probe:even 350 one.data
	expect_samples perf_bpf_probe:seek 900 nine.data
}

before_return_probes_and_a_name_used_twice() {
	object all.o 'seek=null_lseek%return' 1 seek=null_lseek+0 "$SEEK_1_IN_7" seek=null_lseek 1
}
guest_return_probes_and_a_name_used_twice() {
	record -e all.o "$CALLS" 70
	expect_match 'the name seek is used twice.*perf_bpf_probe:seek_1' err
}
check_return_probes_and_a_name_used_twice() {
	expect_samples perf_bpf_probe:seek__return 70
	expect_samples perf_bpf_probe:seek 10
	expect_samples perf_bpf_probe:seek_1 70
}

# The guest's root is an overlay, whose code is in a module.
before_module() {
	object seek.o 'module=overlay;seek=ovl_llseek' "PT_REGS_PARM3(regs) == 0 && $SEEK_1_IN_7"
}
guest_module() {
	record -g -e seek.o "$CALLS" -f /etc/passwd 700
}
check_module() {
	expect_clean_reading
	expect_samples perf_bpf_probe:seek 100
	expect_equal frames "$(grep -cE ' ovl_llseek\+0x[0-9a-f]+ \(.*overlay.*\)$' script.txt)" 100
	expect_match overlay buildids.txt
	perf-bpf script >ours.txt
	expect_equal "our frames" "$(grep -cE ' ovl_llseek\+0x[0-9a-f]+ \(.*overlay.*\)$' ours.txt)" 100
}

before_bad_probe_points() {
	object renamed.o fork=_do_fork 1
	object absent.o 'module=no-such;x=f' 1
	object other.o 'module=overlay;x=kernel_clone' 1
	object inside.o first=null_lseek 1 x=kernel_clone+1 1
	object beyond.o x=null_lseek+4000 1
	object forbidden.o x=do_int3 1
}
guest_bad_probe_points() {
	expect_error 'renamed.o: section "fork=_do_fork": this kernel has no function _do_fork' \
		perf-bpf record -e renamed.o true
	expect_match '^hint: it became kernel_clone in Linux 5.10' err
	expect_error 'the module no_such is not loaded' perf-bpf record -e absent.o true
	expect_error 'the module overlay has no function kernel_clone' perf-bpf record -e other.o true
	expect_error 'kernel_clone\+0x1 is not the start of an instruction' perf-bpf record -e inside.o true
	expect_error 'null_lseek is only [0-9]+ bytes long' perf-bpf record -e beyond.o true
	expect_error 'the kernel allows no probe at do_int3' perf-bpf record -e forbidden.o true
	no_probe_named first
	[[ ! -e perf.data ]]
}

before_no_samples_are_explained() {
	object none.o dropped=null_lseek 0 unused=__x64_sys_swapoff 1
}
guest_no_samples_are_explained() {
	record -e none.o "$CALLS" 5
	expect_match 'dropped: 0 samples kept, 0 lost, 5 hits machine-wide \(filtered out, or hit only outside the target\)' err
	expect_match 'unused: 0 samples kept, 0 lost, 0 hits machine-wide \(never hit\)' err
}
