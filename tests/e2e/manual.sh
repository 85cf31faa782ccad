# shellcheck shell=bash
# The manual: its commands work, and its links lead somewhere.

# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"

# follow PAGE: saves each C block under the name in its first line, and runs each sh block.
# The output of the Nth is in N.out.
follow() {
	local block
	awk '/^```c$/ { getline; file = $2 } /^```sh$/ { file = ++n ".sh"; next }
		/^```$/ { file = "" } file { sub(/^sudo /, ""); print >file }' "$1"
	for block in [0-9].sh; do
		bash -e "$block" >"${block%.sh}.out" 2>&1 || fail "$(cat "$block" "${block%.sh}.out")"
		sed -n '/[Ww]arning/p' "${block%.sh}.out" >warnings
		expect_no_warning warnings
	done
}

test_readme() {
	needs uprobes clang perf
	follow "$TOP/README.md"
	expect_match 'perf_bpf_probe:big: [1-9][0-9]* samples? kept, 0 lost' 1.out
	expect_match '100.00% +ls +libc.so.6 +\[\.\] .*malloc' 1.out
	expect_match ' __libc_start_main' 1.out
}

# figure WORD FILE: the number before that word in the first closing line.
figure() {
	grep -m 1 -oE "[0-9]+ $1" "$2" | cut -d ' ' -f 1
}

test_tutorial() {
	needs uprobes clang perf slow
	follow "$TOP/Documentation/tutorial.md"
	(($(figure samples 2.out) > 0 && $(figure samples 2.out) < $(figure hits 2.out)))
	expect_match '% +[0-9]+ +gzip' 2.out
	expect_equal "samples with least=1" "$(figure samples 3.out)" "$(figure hits 3.out)"
	expect_match 'gzip .* bpf_output:waits: us=[0-9]+ bytes=[0-9]+' 4.out
	expect_match '% +gzip' 5.out
	expect_match gzip waits.svg
}

test_links() {
	local page link links=0
	for page in "$TOP/README.md" "$TOP"/Documentation/{,examples/}*.md; do
		while read -r link; do
			[[ -e ${page%/*}/$link ]] || fail "$page links to $link"
			links=$((links + 1))
		done < <(grep -oP '\]\(\K[^)#]+' "$page")
	done
	((links > 10))
}
