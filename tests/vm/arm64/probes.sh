# shellcheck shell=bash disable=SC2016
# Probes and their arguments on arm64, whose registers and instructions are its own.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

before_uprobes() {
	object regs.o "$ON_HIT" "$HIT_1_IN_7"
	filter args.o "exec=$CALLS;" \
		'named=inner number' 'a % 7UL == 0' \
		'back=hit%return $retval' 'a == 69' \
		'global=run_thread calls' 'a == 70'
}
guest_uprobes() {
	record -e regs.o -e args.o "$CALLS" -t 2 -k 2 70
	expect_no_match warning err
}
check_uprobes() {
	expect_clean_reading
	expect_counts hit 50 named 50 back__return 5 global 3
	expect_fields named number=63 5
	expect_fields back__return 'retval=(69|0x45)' 5
}

before_kprobes_and_system_calls() {
	filter kernel.o '' \
		'seek=null_lseek file->f_path.dentry->d_name.name:string offset' 'b % 7UL == 0' \
		'back=null_lseek%return $retval' 'a == 0' \
		'max=sys_sched_get_priority_max policy' 'a < 5'
	object tracepoint.o "$TRACEPOINT" "$TRACEPOINT_1_IN_7"
}
guest_kprobes_and_system_calls() {
	record -e kernel.o -e tracepoint.o "$CALLS" 70
}
check_kprobes_and_system_calls() {
	expect_counts seek 10 back__return 70 max 5
	expect_fields seek 'name="null" offset=63' 1
	expect_samples "$TRACEPOINT" 10
}

# A ring is a number of pages, which are not always 4 KiB here. These samples fill one many times.
before_a_ring_wraps() {
	object seek.o seek=null_lseek 1
}
guest_a_ring_wraps() {
	record -m 4 -e seek.o "$CALLS" -n 1 2000
	expect_match 'seek: 2000 samples kept, 0 lost' err
}
check_a_ring_wraps() {
	expect_samples perf_bpf_probe:seek 2000
}
