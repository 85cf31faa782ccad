# shellcheck shell=bash
# The installed perf and the newest one read what we write.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"
# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

test_compressed_files_and_pipes() {
	needs root perf newest-perf
	local reader file calls=(-m 1024 -e "$GETPRIORITY" "$WORKLOADS/call-tree" 2000)
	record -z -o z.data "${calls[@]}"
	perf-bpf record -q -o - "${calls[@]}" >pipe.data
	perf-bpf record -q -z -o - "${calls[@]}" >pipe-z.data
	for reader in "${PERF:-perf}" "$NEWEST_PERF"; do
		for file in z.data pipe.data pipe-z.data; do
			PERF=$reader expect_samples "$GETPRIORITY" 6000 "$file"
			PERF=$reader stock report --stdio -n -s comm -i "$file" >report.txt
			expect_equal "rows of $file" "$(grep -cE '^ +33.33% +2000 ' report.txt)" 3
			PERF=$reader stock report --stdio --header-only -i "$file" >header.txt
			expect_match '^# perf version : perf-bpf ' header.txt
			expect_no_match '%' header.txt
		done
		PERF=$reader expect_samples "$GETPRIORITY" 6000 - < <(cat pipe-z.data)
	done
}
