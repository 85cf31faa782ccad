# shellcheck shell=bash
# libbpf's dialect and old objects, where they need kprobes or run for every task.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

before_kprobe_sections() {
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this machine's kernel has no BTF"
	uapi_object a.o <<-EOF
		#include <bpf/bpf_core_read.h>
		struct file { unsigned int f_flags; } __attribute__((preserve_access_index));
		unsigned int SEC("maps") every[4] = { BPF_MAP_TYPE_ARRAY, 4, 4, 1 };
		SEC("kprobe/null_lseek") int BPF_KPROBE(entered, struct file *file, unsigned long offset) {
			unsigned int key = 0, *n = bpf_map_lookup_elem(&every, &key);
			/* The workload opens it read-only, which leaves O_LARGEFILE. */
			return n && offset % *n == 0 && BPF_CORE_READ(file, f_flags) == 0100000;
		}
		SEC("kretprobe") int BPF_KRETPROBE(left, long result) { return result == 0; }
		SEC("kretsyscall/sched_get_priority_max") int BPF_KRETPROBE(returned, long max) { return max == 99; }
		SEC("tp/${TRACEPOINT/://}") int point(unsigned long *words) { return words[2] < 5; }
	EOF
	# BPF_KSYSCALL() needs a vmlinux.h. This object is made for this machine's kernel, not the VM's.
	c_source syscall.c <<-EOF
		SEC("ksyscall/sched_get_priority_max") int BPF_KSYSCALL(called, u32 n) { return n % 10 == 0; }
	EOF
	printf '[llvm]\ndump-obj = true\n' >config
	PERF_CONFIG=config perf-bpf check syscall.c >out 2>err || expect_match 'no kprobes' err
}
guest_kprobe_sections() {
	record -e a.o/map:every.value=7/ --attach left=null_lseek -e syscall.o "$CALLS" -c 2 700
	expect_no_match PT_REGS_PARM err
}
check_kprobe_sections() {
	expect_samples perf_bpf_probe:entered 100
	expect_samples perf_bpf_probe:left 700
	expect_samples perf_bpf_probe:called 70
	# SCHED_FIFO and SCHED_RR
	expect_samples perf_bpf_probe:returned 2
	expect_samples "$TRACEPOINT" 5
}

# These programs return 0. Each counts its runs in the workload, and a probe of its own
# keeps the return from hit(n) if that count is n + 1.
before_programs_that_only_feed_globals() {
	local name section condition
	{
		echo '#include <asm/unistd.h>'
		echo 'static __always_inline int in_workload(void) {'
		echo "char comm[6]; bpf_get_current_comm(comm, 6); return comm[0] == 'c' && comm[4] == 's'; }"
		while read -r name section condition; do
			cat <<-EOF
				long ${name}_runs;
				SEC("$section") int count_$name(long *ctx) { ${name}_runs += ${condition:-1} && in_workload(); return 0; }
				SEC("uretprobe/$CALLS:hit") int BPF_KRETPROBE($name, long n) { return ${name}_runs == n + 1; }
			EOF
		done <<-EOF
			entered fentry/null_lseek
			exited fexit
			raw raw_tp/sys_enter ctx[1] == __NR_sched_get_priority_max
			typed tp_btf/sys_enter ctx[1] == __NR_sched_get_priority_max
			user uprobe.multi/$CALLS:hi?
			multi kprobe.multi/null_lsee?
			back kretprobe.multi/null_lseek
		EOF
	} | uapi_object a.o
	object alone.o fentry/null_lseek 0
	object absent.o fentry/no_such_function 0
}
guest_programs_that_only_feed_globals() {
	local options=(--attach count_exited=null_lseek) lack='CONFIG_FPROBE is off'
	if ! grep -qw register_fprobe /proc/kallsyms; then
		grep -qw bpf_kprobe_multi_link_attach /proc/kallsyms || lack='they need Linux 5.18'
		expect_error "kprobe.multi programs \\($lack\\)" perf-bpf record -e a.o "${options[@]}" true
		options+=(--skip 'count_multi,count_back')
		touch no-fprobe
	fi
	record -e a.o "${options[@]}" "$CALLS" 100
	record -o alone.data -e alone.o "$CALLS" 10
	expect_error "this kernel's BTF has no function no_such_function" perf-bpf record -e absent.o true
}
check_programs_that_only_feed_globals() {
	local name names=(entered exited raw typed user)
	# Debian builds 6.1 without CONFIG_FPROBE.
	[[ $SERIES == @(5.10|6.1) && -e no-fprobe ]] || names+=(multi back)
	for name in "${names[@]}"; do
		expect_samples "perf_bpf_probe:$name" 100
	done
	expect_equal samples "$(stock script -i alone.data | wc -l)" 0
}

# The verifier's log differs from kernel to kernel.
before_check() {
	cat >bad.c <<-EOF
		#include <linux/bpf.h>
		#include <bpf/bpf_helpers.h>
		SEC("kprobe/null_lseek") int wild(long **ctx) {
			return **ctx;
		}
		SEC("fexit/null_lseek") int fine(void *ctx) { return 0; }
		$(licence)
	EOF
	compile_bpf bad.o -include bad.c </dev/null
}
guest_check() {
	expect_error "the verifier rejects the program: R1 invalid mem access '(scalar|inv)'$" perf-bpf check bad.o
	expect_equal detail "$(sed -n 2,3p err)" $'  bad.c:4: in the program wild\n    return **ctx;'
	expect_equal verdicts "$(awk '$1 == "verdict" { printf "%s ", $2 }' out)" 'rejected accepted '
	expect_match '^    site +null_lseek' out
	expect_status 0 perf-bpf check --clang-path /bin/false
	expect_equal abilities "$(grep -cE '^(kprobes|uprobes|fentry, fexit|kernel [a-zA-Z]+) +yes$' out)" 6
}
