# shellcheck shell=bash
# What changes with the kernel: deferred callchains, its types, the verifier's log, and its rings.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# The frames of the workload, under each thread's name.
own_frames() {
	awk '/^[a-z]/ { comm = $1 } $2 ~ /^(step[0-9]+|run|main)$/ { print comm, $2 }' | sort -s -k 1,1
}

before_deferred_callchains() {
	needs newest-perf
	stock_record -g -o at-once.data -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 50
}
# Where the kernel cannot defer, perf records whole callchains. It cannot write its rings to 9p.
guest_deferred_callchains() {
	"$NEWEST_PERF" record -q -B -N --no-bpf-event --call-graph fp,defer -o /tmp/deferred.data \
		-e "$GETPRIORITY,syscalls:sys_enter_exit_group" -- "$WORKLOADS/call-tree" 50
	mv /tmp/deferred.data perf.data
	grep -cw perf_unwind_deferred_callback /proc/kallsyms >can-defer || true
}
check_deferred_callchains() {
	ours script -F comm,ip,sym -i at-once.data | own_frames >wanted.txt
	(($(wc -l <wanted.txt) > 150 * 4))
	expect_status 0 perf-bpf script -F comm,event,ip,sym -i perf.data
	expect_equal samples "$(grep -c 'syscalls:sys_enter_' out)" 152
	awk -v RS= '/getpriority:/' out | own_frames | diff - wanted.txt
	mv err script.err

	expect_status 0 perf-bpf report --stats -i perf.data
	if (($(<can-defer))); then
		expect_match 'CALLCHAIN_DEFERRED events: +150 ' out
		# The events of a process that exits are gone before its stack is read.
		expect_match 'warning: the user stack of 2 samples is missing' script.err
	else
		expect_no_match CALLCHAIN_DEFERRED out
		expect_no_match "is missing" script.err
	fi
}

# clang is slow under emulation, so it gets the guest's headers and arguments on this machine.
before_the_kernels_types() {
	object ready.o "$ON_HIT" 1
	c_source a.c <<-EOF
		SEC("$ON_HIT") int BPF_UPROBE(hit, struct filename *file) {
		#ifdef KFUNCS
			if (bpf_ksym_exists(bpf_task_from_pid))
				return 0;
		#endif
			return BPF_CORE_READ(file, name) != 0;
		}
	EOF
	cat >cc <<-'EOF'
		#!/bin/sh
		printf '%s\n' "$@" >arguments
		cat ready.o
	EOF
	chmod +x cc
}
guest_the_kernels_types() {
	expect_status 0 perf-bpf check --clang-path ./cc a.c
	tr '\0' '\n' </sys/kernel/btf/vmlinux | grep -acx bpf_kfunc >marks-kfuncs || true
}
check_the_kernels_types() {
	local arguments
	mapfile -t arguments <arguments
	(($(<marks-kfuncs) == 0)) || arguments+=(-DKFUNCS)
	clang -Wall -Werror "${arguments[@]}" >a.o
	[[ -s a.o ]]
}

before_the_verifiers_reason() {
	local name body
	while read -r name body; do
		uapi_object "$name.o" <<-EOF
			struct { __uint(type, BPF_MAP_TYPE_HASH); __uint(max_entries, 1); __type(key, int); __type(value, int); } map SEC(".maps");
			SEC("$ON_HIT") int hit(long *ctx) { int key = 0, *value = bpf_map_lookup_elem(&map, &key); $body }
		EOF
	done <<-'EOF'
		null return *value;
		bounds return value ? value[5] : 0;
		argument return bpf_map_lookup_elem(&map, (void *)*ctx) != 0;
		loop for (;;) asm volatile("r0 = 0" ::: "r0");
	EOF
}
guest_the_verifiers_reason() {
	local name reason
	while read -r name reason; do
		expect_error "the verifier rejects the program: $reason\$" perf-bpf check "$name.o"
		expect_match '^  <stdin>:8: in the program hit$' err
	done <<-'EOF'
		null R0 invalid mem access 'map_value_or_null'
		bounds invalid access to map value, value_size=4 off=20 size=4; R[0-9] min value is outside of the allowed memory range
		argument R2 type=(inv|scalar) expected=fp[^;]*
		loop infinite loop detected at insn [0-9]+
	EOF
}

# This folder is on 9p. The stopped worker finds more in its ring than the writer gathers.
guest_a_ring_is_written_to_9p() {
	record_while_stopped 5000 -m 1024 -e "$TRACEPOINT"
}
check_a_ring_is_written_to_9p() {
	expect_samples "$TRACEPOINT" 5000
}
