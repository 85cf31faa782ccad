# shellcheck shell=bash
# Helpers for all test functions. Each test runs under "set -e" in its own empty folder. $HOME is
# inside that folder, and the build's perf-bpf is first on PATH.
#
#   $TOP        the source tree
#   $BUILD      the build folder
#   $WORKLOADS  the programs built from tests/workloads

readonly SKIP_STATUS=77

# The shell ignores the status of a "$(...)" that is used as an argument. So a subshell that fails
# sends SIGUSR2 to the test's main shell.
trap 'exit 1' USR2

fail() {
	printf '%s\n' "$*" >&2
	((BASHPID == $$)) || kill -USR2 $$
	exit 1
}

# on_error PLACE COMMAND STATUS...: the ERR trap. STATUS... are the statuses of the whole pipeline.
# In a subshell, two cases are not failures: a final grep that finds nothing, and SIGPIPE from a
# reader that stops early.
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

# needs FEATURE...: skips the test, and says why, if this machine lacks a FEATURE. A FEATURE is one
# of the cases below, or the name of a command.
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

# Checks the file "err". A sanitizer exits with status 1, just like an expected error.
expect_no_sanitizer_report() {
	expect_no_match 'ERROR: [A-Za-z]+Sanitizer|: runtime error: ' err
}

# expect_status STATUS COMMAND...: COMMAND must exit with STATUS. Its stdout goes to the file "out",
# and its stderr to "err".
expect_status() {
	local wanted=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	((got == wanted)) || fail "$*: status $got, wanted $wanted:"$'\n'"$(tail -n 40 err)"
	((got == 0)) || expect_no_sanitizer_report
}

# expect_error REGEX COMMAND...: COMMAND must fail without crashing, and print exactly one error
# message. Its stderr must match REGEX.
expect_error() {
	local regex=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	((got == 1 || got == 129)) || fail "$*: status $got:"$'\n'"$(tail -n 40 err)"
	expect_no_sanitizer_report
	expect_match "$regex" err
	expect_equal "messages from $*" "$(grep -ac '^perf-bpf: ' err)" 1
}

# eventually SECONDS COMMAND...: retries COMMAND until it succeeds, and fails after SECONDS.
eventually() {
	local end=$((SECONDS + $1))
	shift
	until "$@"; do
		((SECONDS <= end)) || fail "gave up waiting for: $*"
		sleep 0.02
	done
}

# stock ARG...: runs stock perf, which must succeed and print nothing on stderr.
# $PERF selects another perf, as in "needs newest-perf; PERF=$NEWEST_PERF stock script".
# Set $APART to run perf in a new PID namespace, for a recording that was made in a VM or in another
# PID namespace. Its PIDs belong to unrelated processes here, and perf would enter their mount
# namespaces.
stock() {
	${APART:+unshare --pid --fork --mount-proc} "${PERF:-perf}" "$@" 2>stock.err || fail "perf $* failed: $(cat stock.err)"
	[[ ! -s stock.err ]] || fail "perf $* warned: $(cat stock.err)"
}

# expect_event EVENT FILE: the recording FILE must have EVENT. Use it when expecting no samples,
# since a misspelt event name would also have none.
expect_event() {
	stock evlist -i "$2" >event-names.txt
	grep -qxF -- "$1" event-names.txt || fail "$2 has no event $1"
}

# expect_samples EVENT COUNT [FILE]: stock perf must find COUNT samples of EVENT.
expect_samples() {
	stock script -i "${3:-perf.data}" -G -F event >events.txt
	expect_equal "samples of $1" \
		"$(awk -v name="$1:" '$1 == name { n++ } END { print n + 0 }' events.txt)" "$2"
	(($2 != 0)) || expect_event "$1" "${3:-perf.data}"
}
