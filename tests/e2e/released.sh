# shellcheck shell=bash
# What earlier releases recorded still opens, whole. Each folder of tests/released has recordings of
# 70 calls: whole.data is compressed, killed.data was never finished, and pipe.data and pipe-z.data
# are from -o -. A uprobe keeps every tenth call, and every seventh is sent as a struct whose index
# is its weight.

expect_whole() {
	expect_status 0 perf-bpf script -i "$1" -F trace:event,period,trace
	expect_equal hits "$(grep -c ' perf_bpf_probe:hit: ' out)" 7
	expect_equal notes "$(awk '$2 == "bpf_output:notes:" { print $1, $3, $4 }' out)" \
		"$(for index in {0..69..7}; do echo "$index index=$index word=ok"; done)"
}

test_recordings_of_each_release() {
	local release
	for release in "$TOP"/tests/released/*/; do
		cp "$release"/{whole,killed}.data .
		expect_whole whole.data
		expect_whole killed.data
		expect_match 'not finished by its recorder' err
		expect_status 0 perf-bpf repair killed.data
		expect_whole killed.data
		[[ ! -s err ]]
	done
}

test_pipes_of_each_release() {
	local pipe
	for pipe in "$TOP"/tests/released/*/{pipe,pipe-z}.data; do
		expect_whole - < <(cat "$pipe")
		[[ ! -s err ]]
		cp "$pipe" saved.data
		expect_whole saved.data
		[[ ! -s err ]]
	done
}
