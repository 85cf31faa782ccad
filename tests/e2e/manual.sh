# shellcheck shell=bash
# The manual: its commands work, and its links lead somewhere. The recipes are in tests/recipes.

# shellcheck source=tests/reading-lib.sh
. "$TOP/tests/reading-lib.sh"
# shellcheck source=tests/page-lib.sh
. "$TOP/tests/page-lib.sh"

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

test_first_question() {
	needs uprobes perf
	open_section "$TOP/README.md" perf-bpf
	run_command 1
	expect_equal 'opens of /etc/passwd' "$(grep -c ' path="/etc/passwd"$' 1.out)" 1
	expect_no_match 'path="/(proc|usr)' 1.out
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

# anchors PAGE: those of its headings, as GitHub makes them. A repeated one gets a number.
anchors() {
	awk '/^```/ { in_block = !in_block }
		!in_block && sub(/^#+ /, "") {
			$0 = tolower($0)
			gsub(/[^a-z0-9_ -]/, "")
			gsub(/ /, "-")
			print $0 (seen[$0] ? "-" seen[$0] : "")
			seen[$0]++
		}' "$1"
}

# broken_links PAGE...: prints the links to a file or a heading that does not exist.
broken_links() {
	local page link file
	for page; do
		[[ -f $page ]] || echo "$page is missing"
		while read -r link; do
			file=${page%/*}/${link%%#*}
			[[ $link != '#'* ]] || file=$page
			if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <<<"$(anchors "$file")"; }; then
				echo "$page links to $link"
			fi
		done < <(grep -soP '\]\(\K(?!https?:)[^)]+' "$page" || true)
	done
}

test_links() {
	broken_links "$TOP"/{README,CONTRIBUTING}.md "$TOP"/Documentation/{,examples/}*.md >broken
	[[ ! -s broken ]] || fail "$(cat broken)"
}

test_a_broken_link_is_noticed() {
	printf '%s\n' "## perf's \`--own\` forms" '# Twice' '# Twice' '```' '# comment' '```' >a.md
	printf '[text](%s)\n' a.md 'a.md#'{perfs---own-forms,twice,twice-1,twice-2,comment} '#here' '#there' c.md >b.md
	echo '# Here' >>b.md
	expect_equal 'broken links' "$(broken_links ./b.md | sed 's/.* //' | xargs)" 'a.md#twice-2 a.md#comment #there c.md'
}
