# shellcheck shell=bash
# The flight recorder and trace on the whole machine.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

before_a_kprobe_dumps_the_whole_machine() {
	object seek.o seek=null_lseek 'PT_REGS_PARM2(regs) == 77'
}
guest_a_kprobe_dumps_the_whole_machine() {
	start_calls 100
	record -a -g --overwrite -e "$TRACEPOINT" -e seek.o --trigger \
		sh -c 'rm go; while [ -e /proc/$0/fd/0 ]; do sleep 0.1; done' "$target"
}
check_a_kprobe_dumps_the_whole_machine() {
	local dump=(perf.data.2*)
	expect_equal dumps "${#dump[@]}" 1
	APART=1 stock script -i "${dump[0]}" >script.txt
	expect_equal calls "$(grep -c "^calls .* $TRACEPOINT:" script.txt)" 78
	expect_equal triggers "$(grep -c '^calls .* perf_bpf_probe:seek:' script.txt)" 1
	expect_equal 'user frames' "$(grep -c ' run_thread+0x' script.txt)" 79
	expect_match ' null_lseek\+0x' script.txt
	APART=1 expect_samples "$TRACEPOINT" 22
}

# Each line that it prints is a write.
guest_trace_leaves_out_its_own_samples() {
	perf-bpf trace -a -e syscalls:sys_enter_write --fields comm,event sh -c \
		'echo >/dev/null; until [ -s out ]; do sleep 0.1; done' >out 2>err
	expect_match '^ *sh +syscalls:sys_enter_write' out
	expect_no_match perf-bpf out
	expect_match "samples? of this trace's own processes went unprinted" err
}
