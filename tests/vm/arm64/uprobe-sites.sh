# shellcheck shell=bash
# USDT operands and awkward instructions on arm64.
# shellcheck source=tests/usdt-lib.sh
. "$TOP/tests/usdt-lib.sh"

before_usdt_operands() {
	aarch64-linux-gnu-gcc -O2 -idirafter "/usr/include/$HOSTTYPE-linux-gnu" -o markers "$POINTS/markers.c"
	markers_object bpf/usdt.bpf.h
}
guest_usdt_operands() {
	record -e a.o ./markers
}
check_usdt_operands() {
	expect_all_markers
}

before_awkward_instructions() {
	aarch64-linux-gnu-gcc -O1 -o insns "$POINTS/insns-arm64.c"
	object a.o 'exec=./insns;entry=[ms][ot][vu]*_*' 1 'exec=./insns;exit=[m_][os][vt][ea]*%return' 1
	object inside.o 'exec=./insns;p=stuck_exclusive+4' 1
}
guest_awkward_instructions() {
	expect_error 'between an exclusive load and its store' perf-bpf check inside.o
	record -e a.o ./insns
}
check_awkward_instructions() {
	expect_counts entry 200 exit__return 200
	expect_match 'leaves out stuck_literal: .* load of a literal' err
	expect_match 'leaves out stuck_exclusive: .* exclusive load' err
	expect_match 'leaves out _start: it is not entered by a call' err
}
