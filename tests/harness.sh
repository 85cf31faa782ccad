# shellcheck shell=bash
# Shared by tests/run and tests/run-vm: runs one function of a test file, and counts the results.

BUILD=$(realpath "${BUILD:-$TOP/build}")
export TOP BUILD WORKLOADS=$BUILD/tests/workloads NEWEST_PERF=$TOP/scripts/newest-perf
export MACHINE=$HOSTTYPE SYSROOT=
export PATH=$BUILD:$PATH LC_ALL=C.UTF-8 PERF_PAGER=cat DEBUGINFOD_URLS=
# shellcheck source=scripts/debian.sh
. "$TOP/scripts/debian.sh"
unset PERF_BUILDID_DIR XDG_CACHE_HOME

readonly TIME_LIMIT=${TIME_LIMIT:-180}
passed=0 failed=0 skipped=0
scratch=$(mktemp -d)
chmod 755 "$scratch"
trap '[[ -n ${KEEP:-} ]] && echo "kept $scratch" || rm -rf "$scratch"' EXIT

# list_functions FILE PREFIX [REGEX]: prints the functions in FILE that start with PREFIX, in order
# and without the prefix. REGEX selects among those names.
list_functions() {
	sed -n "s/^$2\([a-z0-9_]*\)() {\$/\1/p" "$1" | grep -E -- "${3:-.}" || true
}

# run_function FILE FUNCTION FOLDER: runs FUNCTION of FILE in FOLDER, with a time limit.
run_function() {
	mkdir -p "$3/home"
	HOME=$3/home timeout -k 5 "$TIME_LIMIT" "$TOP/tests/call" "$@" </dev/null
}

# tally STATUS NAME LOG: prints and counts one test's result. If $CI is set, a skip is a failure.
tally() {
	case $1,${CI:-} in
	0,*) passed=$((passed + 1)) && echo "ok    $2" ;;
	77,) skipped=$((skipped + 1)) && echo "skip  $2: $(tail -n 1 "$3")" ;;
	*)
		failed=$((failed + 1))
		echo "FAIL  $2 (status $1)"
		tail -n 60 "$3" | sed 's/^/      /'
		;;
	esac
}

finish() {
	echo "$passed passed, $failed failed, $skipped skipped"
	((failed == 0))
}
