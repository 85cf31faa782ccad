# shellcheck shell=bash
# What earlier releases recorded still opens, whole. Each folder of tests/released has recordings of
# 70 calls: whole.data is compressed, killed.data was never finished, and pipe.data and pipe-z.data
# are from -o -. A uprobe keeps every tenth call, and every seventh is sent as a struct whose index
# is its weight. Since 0.2.0 they hold their source, and packed.data has DWARF stacks through JIT code.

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

test_annexes_of_each_release() {
	local packed file
	for packed in "$TOP"/tests/released/*/packed.data; do
		cp "${packed%/*}"/*.data .
		for file in whole.data pipe.data pipe-z.data; do
			expect_status 0 perf-bpf report -i $file --maps --json
			expect_equal "maps in $file" "$(cat out)" \
				'{"maps":{"rests":[{"key":0,"value":35},{"key":1,"value":35}]},"globals":{"calls":70}}'
		done
		for file in whole.data pipe.data pipe-z.data killed.data; do
			expect_status 0 perf-bpf report -i $file --header-only
			expect_match '^# bpf object : f.c, .* bytes of source, --set modulus=2$' out
		done
		expect_status 0 perf-bpf report -i packed.data --folded
		expect_equal stacks "$(sed -E 's/.*;main;/main;/; s/;getpriority.* / /' out | paste -sd ,)" \
			'main;run;first;outer;inner 3,main;run;second one;outer;inner 5'
		[[ ! -s err ]]
	done
}

# --symbols and --off-cpu have come since.
test_abbreviations_of_each_release() {
	expect_status 0 perf-bpf report --sym=/ --stdio -i "$TOP/tests/released/0.1.0/whole.data" --force
	expect_match 'perf_bpf_probe:hit' out
	expect_error '--output: .*' perf-bpf record --o '' true
	expect_error '--s is ambiguous' perf-bpf report --s
}
