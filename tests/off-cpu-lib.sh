# shellcheck shell=bash
# Helpers for the tests of --off-cpu.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly BLOCKS=$WORKLOADS/blocks
readonly IN_READ='pipe_read .* read_here outer main '
export BLOCKS IN_READ

# start_blocks ARG...: starts the "blocks" workload, and waits until it first blocks. It stays
# blocked until the file "go" is removed. Sets $target to its pid.
start_blocks() {
	"$BLOCKS" "$@" go >bounds &
	target=$!
	eventually 60 test -e go
}

# list_blocks [READER ARG...]: writes a line for each off-CPU sample to the file "blocks": the tid,
# the start, the end, the length, and the frames. READER reads the recording, and defaults to stock
# perf.
list_blocks() {
	(($#)) || set -- stock
	"$@" script --ns -F tid,time,period,event,ip,sym --no-inline >script.txt
	local tid time period frames
	awk '/offcpu-time/ { line = $1 " " $2 " " $3; next }
		line && NF { line = line " " $2 }
		line && !NF { print line " "; line = "" }' script.txt |
		while read -r tid time period frames; do
			time=$((10#${time//[.:]/}))
			echo "$tid $((time - period)) $time $period $frames "
		done >blocks
}

# expect_blocks REGEX COUNT MS: COUNT lines of "blocks" must match REGEX. Each must last at least MS
# milliseconds, and lie between the times that the workload wrote to "bounds".
expect_blocks() {
	local start end period from to
	grep -E -- "$1" blocks >matching || true
	expect_equal "blocks that match '$1' in"$'\n'"$(tail -n 8 blocks)"$'\n' "$(wc -l <matching)" "$2"
	while read -r _ start end period _; do
		read -r from to <&3 || fail "the workload wrote no bounds for the block from $start to $end"
		((period >= $3 * 1000000 && start >= from && end <= to)) ||
			fail "a block from $start to $end should be $3 ms or more, within $from and $to"
	done <matching 3<bounds
}
