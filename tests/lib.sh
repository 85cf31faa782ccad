# shellcheck shell=bash
# What test functions call. Each runs under "set -e" in an empty folder of its own, with $HOME
# inside it, and with the build's perf-bpf first on PATH.
#
#   $TOP        the source tree
#   $BUILD      the build folder
#   $WORKLOADS  the programs built from tests/workloads

readonly SKIP_STATUS=77

# Nothing looks at the status of a "$(...)" that is an argument, so a subshell's failure is sent to
# the test's own shell, as a signal.
trap 'exit 1' USR2

fail() {
	printf '%s\n' "$*" >&2
	((BASHPID == $$)) || kill -USR2 $$
	exit 1
}

# on_error PLACE COMMAND STATUS...: the ERR trap, with the statuses of a whole pipeline. In a
# subshell, two things are no failure: a last grep that finds nothing, and a reader that stops early.
on_error() {
	local statuses=("${@:3}") status
	if ((BASHPID != $$)); then
		[[ $2 != grep\ * || ${statuses[-1]} != 1 ]] || statuses[-1]=0
		for status in "${statuses[@]}"; do
			((status == 0 || status == 128 + 13)) || fail "$1: failed in a subshell (${*:3}): $2"
		done
	else
		echo "$1: failed: $2" >&2
	fi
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
	local status=0
	grep -aE -- "$1" "$2" >&2 || status=$?
	((status != 0)) || fail "$2 has lines that match '$1'"
	((status == 1)) || fail "cannot look for '$1' in $2"
}

# A sanitizer exits with 1, as an error that is expected does.
expect_no_sanitizer_report() {
	expect_no_match 'ERROR: [A-Za-z]+Sanitizer|: runtime error: ' err
}

# expect_status STATUS COMMAND...: runs it with its output in the files "out" and "err".
expect_status() {
	local wanted=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	((got == wanted)) || fail "$*: status $got, wanted $wanted:"$'\n'"$(tail -n 40 err)"
	((got == 0)) || expect_no_sanitizer_report
}

# expect_error REGEX COMMAND...: it fails, without a crash, and says so in exactly one message.
expect_error() {
	local regex=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	((got == 1 || got == 129)) || fail "$*: status $got:"$'\n'"$(tail -n 40 err)"
	expect_no_sanitizer_report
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

# expect_event EVENT FILE: a name that is misspelt has no samples either.
expect_event() {
	stock evlist -i "$2" >event-names.txt
	grep -qxF -- "$1" event-names.txt || fail "$2 has no event $1"
}

# expect_samples EVENT COUNT [FILE]: as stock perf reads them.
expect_samples() {
	stock script -i "${3:-perf.data}" -G -F event >events.txt
	expect_equal "samples of $1" \
		"$(awk -v name="$1:" '$1 == name { n++ } END { print n + 0 }' events.txt)" "$2"
	(($2 != 0)) || expect_event "$1" "${3:-perf.data}"
}
