# shellcheck shell=bash
# A program finds its marker's arguments on every kernel, whether that has cookies or not.
# shellcheck source=tests/usdt-lib.sh
. "$TOP/tests/usdt-lib.sh"

before_operands() {
	cc -O2 -o markers "$POINTS/markers.c"
	markers_object bpf/usdt.bpf.h
}
guest_operands() {
	record -e a.o ./markers
}
check_operands() {
	expect_all_markers
}

before_twelve_fields_from_the_gate() {
	build_wide
	object a.o 'usdt/./wide:wide:*' 1
}
guest_twelve_fields_from_the_gate() {
	record -e a.o ./wide
}
check_twelve_fields_from_the_gate() {
	expect_wide
}
