# shellcheck shell=bash
# Flame graphs in headless Chromium, with its own mouse and keys.
# shellcheck source=tests/shop-lib.sh
. "$TOP/tests/shop-lib.sh"

# expect_in_browser FILE LINE... <<<STEPS: the lines are what the steps print.
expect_in_browser() {
	needs node chromium-headless-shell
	node "$TOP/tests/viewers/browser.js" "file://$PWD/$1" >printed
	printf '%s\n' "${@:2}" | diff - printed
}

test_zoom_search_and_odd_names() {
	record_odd_shop --weight waits=wait_us
	ours report --flamegraph graph.svg
	expect_in_browser graph.svg '100 66 34' 'checkout (10 ms, 10 samples, 66.45%)' '100 100 0' '100 66 34' \
		"$ODD_FUNCTION (5.1 ms, 100 samples, 33.55%)" "$ODD_FUNCTION" 'Matched: 33.55%' 1 \
		'Matched: 100.00%' 'Matched: 0.00%' '0 66' '1 0' <<-EOF
			await (window.odd = $(jq -n --arg name "$ODD_FUNCTION" '$name'))
			print ["all", "checkout", odd].map(share).join(" ")
			point checkout
			print text("details")
			click checkout
			print ["all", "checkout", odd].map(share).join(" ")
			click #reset
			print ["all", "checkout", odd].map(share).join(" ")
			click $ODD_FUNCTION
			point $ODD_FUNCTION
			print text("details")
			print frame(odd).nextSibling.textContent
			answer ]]>&"\\ (
			key /
			print text("matched")
			print document.querySelectorAll(".found").length
			answer ^(sp.nd|checkout)\$
			click #search
			print text("matched")
			answer [<b>
			key /
			print text("matched")
			key Escape
			print document.querySelectorAll(".found").length + " " + share("checkout")
			print ["script", "i, b, parsererror"].map((tags) => document.querySelectorAll(tags).length).join(" ")
		EOF
}

test_a_tall_graph_opens_at_its_root() {
	gcc -xc -o deep - <<-'EOF'
		#include <sys/resource.h>
		int descend(int left) { return left ? descend(left - 1) + 1 : getpriority(0, 0); }
		int main(void) { descend(100); }
	EOF
	stock_record -g -e "$GETPRIORITY" -- ./deep
	ours report --flamegraph graph.svg
	expect_in_browser graph.svg 'true true' <<<'print (scrollY > 0) + " " + (frame("all").getBoundingClientRect().bottom < innerHeight)'
}

test_a_differential_graph() {
	record_shop -g --weight waits=wait_us -- 10
	record_shop -g --weight waits=wait_us -- 30
	ours diff --flamegraph graph.svg
	expect_in_browser graph.svg 'checkout (before 10 ms, 66.45%; after 30 ms, 85.59%; +20 ms)' \
		'80 20' '0 100' browse <<-'EOF'
			point checkout
			print text("details")
			print ["checkout", "browse"].map(share).join(" ")
			click browse
			print ["checkout", "browse"].map(share).join(" ")
			print frame("browse").nextSibling.textContent
		EOF
}
