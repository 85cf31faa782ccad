# shellcheck shell=bash
# What test functions call. Each runs under "set -e" in an empty folder of its own, with $HOME
# inside it, and with the build's perf-bpf first on PATH.
#
#   $TOP        the source tree
#   $BUILD      the build folder
#   $WORKLOADS  the programs built from tests/workloads

readonly SKIP_STATUS=77

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

skip() {
	printf '%s\n' "$*"
	exit "$SKIP_STATUS"
}

# needs FEATURE...: skips the test, with the reason, on a machine that cannot run it.
needs() {
	local feature
	for feature; do
		case $feature in
		root) ((EUID == 0)) || skip "needs root" ;;
		uprobes)
			needs root
			[[ -d /sys/bus/event_source/devices/uprobe ]] || skip "this kernel has no uprobes"
			;;
		no-kprobes)
			[[ ! -d /sys/bus/event_source/devices/kprobe ]] || skip "this kernel has kprobes"
			;;
		newest-perf) "$NEWEST_PERF" version >/dev/null || skip "needs Debian's newest perf" ;;
		slow) [[ -z ${QUICK:-} ]] || skip "left out of the quick run" ;;
		*) command -v "$feature" >/dev/null || skip "needs $feature" ;;
		esac
	done
}

# expect_equal WHAT GOT WANTED
expect_equal() {
	[[ $2 == "$3" ]] || fail "$1: got '$2', wanted '$3'"
}

# expect_match REGEX FILE
expect_match() {
	grep -aqE -- "$1" "$2" || fail "no line matches '$1' in $2:"$'\n'"$(head -n 40 "$2")"
}

# expect_no_match REGEX FILE
expect_no_match() {
	[[ -f $2 ]] || fail "$2 does not exist"
	! grep -aE -- "$1" "$2" >&2 || fail "$2 has lines that match '$1'"
}

# expect_status STATUS COMMAND...: runs it with its output in the files "out" and "err".
expect_status() {
	local wanted=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	((got == wanted)) || fail "$*: status $got, wanted $wanted:"$'\n'"$(tail -n 40 err)"
}

# expect_error REGEX COMMAND...: it fails, without a crash, and says so in exactly one message.
expect_error() {
	local regex=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	((got == 1 || got == 129)) || fail "$*: status $got:"$'\n'"$(tail -n 40 err)"
	expect_match "$regex" err
	expect_equal "messages from $*" "$(grep -ac '^perf-bpf: ' err)" 1
}

# eventually SECONDS COMMAND...: waits until it succeeds.
eventually() {
	local end=$((SECONDS + $1))
	shift
	until "$@"; do
		((SECONDS <= end)) || fail "gave up waiting for: $*"
		sleep 0.02
	done
}

# stock ARG...: stock perf, which must succeed and have nothing to warn of. $PERF names another,
# as in "needs newest-perf; PERF=$NEWEST_PERF stock script".
# $APART is for a recording whose PIDs name other processes here, since it was made in a PID
# namespace or a VM. Stock perf would enter the mount namespaces of those.
stock() {
	${APART:+unshare --pid --fork --mount-proc} "${PERF:-perf}" "$@" 2>stock.err || fail "perf $* failed: $(cat stock.err)"
	[[ ! -s stock.err ]] || fail "perf $* warned: $(cat stock.err)"
}

# expect_samples EVENT COUNT [FILE]: as stock perf reads them.
expect_samples() {
	stock script -i "${3:-perf.data}" -G -F event >events.txt
	expect_equal "samples of $1" \
		"$(awk -v name="$1:" '$1 == name { n++ } END { print n + 0 }' events.txt)" "$2"
}
