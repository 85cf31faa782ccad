# shellcheck shell=bash
# --call-graph unwind and return probes on arm64.
# shellcheck source=tests/stacks-lib.sh
. "$TOP/tests/stacks-lib.sh"

guest_every_way() {
	record_every_way
}
check_every_way() {
	expect_every_way
}

before_return_probes() {
	returns_object "$FRAMED" framed.o
	returns_object "$BARE" bare.o
}
guest_return_probes() {
	record_returns "$FRAMED" framed.o fp
	mv perf.data fp.data
	record_returns "$BARE" bare.o dwarf
	mv perf.data dwarf.data
	record_returns "$BARE" bare.o unwind
}
check_return_probes() {
	local mode
	expect_returns
	for mode in fp dwarf; do
		mv $mode.data perf.data
		OURS_ONLY=1 expect_returns
	done
}

before_direct_caller() {
	entries_object entries.o
}
guest_direct_caller() {
	record_entries entries.o
}
check_direct_caller() {
	OURS_ONLY=1 expect_direct_callers
}
