# shellcheck shell=bash
# What the tests of --off-cpu share.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly BLOCKS=$WORKLOADS/blocks
readonly IN_READ='pipe_read .* read_here outer main '
export BLOCKS IN_READ

# start_blocks ARG...: starts the workload, and waits until its first block has begun. That lasts
# until the file "go" is removed. Sets $target.
start_blocks() {
	"$BLOCKS" "$@" go >bounds &
	target=$!
	eventually 60 test -e go
}

# list_blocks [READER ARG...]: writes a line for each sample to "blocks": the tid, the start, the
# end, the length, and the frames. Stock perf reads them, unless another command is given.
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

# expect_blocks REGEX COUNT MS: that many samples match. Each is at least MS long, and lies between
# the times that the workload wrote to "bounds".
expect_blocks() {
	local start end period from to
	grep -E -- "$1" blocks >matching || true
	expect_equal "blocks that match '$1' in"$'\n'"$(tail -n 8 blocks)"$'\n' "$(wc -l <matching)" "$2"
	while read -r _ start end period _ && read -r from to <&3; do
		((period >= $3 * 1000000 && start >= from && end <= to)) ||
			fail "a block from $start to $end should be $3 ms or more, within $from and $to"
	done <matching 3<bounds
}
