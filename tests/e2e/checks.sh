# shellcheck shell=bash
# The checks of tests/lib.sh fail when they should, from wherever they are called.
# shellcheck disable=SC2016 # the test that is made expands them

# verdict STATUS BODY: a test made of BODY must end with that status.
verdict() {
	local got=0
	printf 'test_it() {\n%s\n}\n' "$2" >made.sh
	"$TOP/tests/call" "$PWD/made.sh" test_it "$PWD" >log 2>&1 || got=$?
	((got == $1)) || fail "status $got, wanted $1, for: $2"$'\n'"$(cat log)"
}

test_a_failure_in_a_substitution_fails_the_test() {
	verdict 1 'expect_equal samples "$(PERF=false stock script | wc -l)" 0'
	expect_match 'perf script failed' log
	verdict 1 'expect_equal samples "$(false | wc -l)" 0'
	verdict 1 'expect_equal samples "$(false | grep -c x)" 0'
	verdict 1 'expect_equal samples "$(grep x absent)" ""'
	verdict 1 'expect_equal nested "$(echo "$(no-such-command)")" ""'
	verdict 1 'local text=$(false)'
	verdict 1 'cat < <(false)'
	verdict 1 '[[ -z $(fail "in a condition") ]] || true'
}

test_what_is_no_failure_passes() {
	verdict 0 'expect_equal matches "$(echo a | grep -c b)" 0'
	verdict 0 'expect_equal first "$(seq 1000000 | head -n 1)" 1'
	verdict 0 'expect_equal allowed "$(false || true)" ""'
}

test_the_absence_of_a_line_needs_a_file_and_a_regex() {
	echo text >file
	verdict 0 'expect_no_match other file'
	verdict 1 'expect_no_match text file'
	verdict 1 'expect_no_match other absent'
	verdict 1 'expect_no_match "(" file'
}

test_a_sanitizers_report_is_not_the_error_that_was_expected() {
	printf '%s\n' 'perf-bpf: wrong' >report
	verdict 0 'expect_error wrong sh -c "cat report >&2; exit 1"'
	printf '%s\n' '==1==ERROR: LeakSanitizer: detected memory leaks' >>report
	verdict 1 'expect_error wrong sh -c "cat report >&2; exit 1"'
	verdict 1 'expect_status 1 sh -c "cat report >&2; exit 1"'
}

test_no_samples_need_an_event() {
	needs root perf
	expect_status 0 perf-bpf record -e sched:sched_process_fork true
	verdict 0 'expect_samples sched:sched_process_fork 0'
	verdict 1 'expect_samples sched:sched_process_frok 0'
}
