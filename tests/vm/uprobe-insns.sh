# shellcheck shell=bash
# Kernels differ in which instructions they probe, and in which of those they then run wrongly.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

before_awkward_instructions() {
	cc -O1 -o insns "$POINTS/insns.S" "$POINTS/insns-main.c"
	object a.o 'exec=./insns;entry=[mhs][oat][vru]*_*' 1 'exec=./insns;exit=moved_*%return' 1
}
guest_awkward_instructions() {
	record -e a.o ./insns
}
check_awkward_instructions() {
	expect_equal "wrong results" "$(<out)" ''
	expect_counts entry 500 exit__return 500
}
