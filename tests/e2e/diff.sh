# shellcheck shell=bash
# perf bpf diff, against stock perf's shares and the workload's known weights.
# shellcheck source=tests/shop-lib.sh
. "$TOP/tests/shop-lib.sh"

test_shares_are_perfs_and_weights_are_shown() {
	record_shop --weight waits=wait_us -- 10
	record_shop --weight waits=wait_us -- 30
	expect_equal table "$(ours diff -s comm)" "$(
		cat <<-EOF
			# Event 'bpf_output:waits'
			# Total: 15.1 ms before, 35.1 ms after, +20 ms
			#
			# Baseline  Delta Abs  Before   After  Change  Command
			# ........  .........  ......  ......  ......  .......
			#
			    66.45%    +19.15%   10 ms   30 ms  +20 ms  till
			    33.55%    -19.15%  5.1 ms  5.1 ms    0 us  shop
		EOF
	)"
	stock diff -s comm | awk '/%/ { print $1, $2, $NF }' | sort >theirs
	ours diff -q -s comm | awk 'NF { print $1, $2, $NF }' | sort | diff theirs -
	expect_equal 'by a field' "$(ours diff -q perf.data --weight bytes perf.data.old -s kind --percent-limit 50 | xargs)" \
		'85.59% -19.15% 29.3 MiB 9.8 MiB -19.5 MiB high'
}

test_two_builds_are_matched_by_name() {
	needs xmllint
	mkdir new
	gcc -O0 -g -pthread -o new/shop "$TOP/tests/workloads/shop.c"
	objcopy --redefine-sym spend=spend.constprop.7 --redefine-sym browse=search --redefine-sym checkout=checkout@@SHOP_2.1 new/shop
	record_shop -g -o before.data --weight waits=wait_us -- 10
	SHOP=new/shop record_shop -g -o after.data --weight waits=wait_us -- 5
	expect_equal rows "$(ours diff -q before.data after.data | xargs)" \
		'100.00% +0.00% 15.1 ms 10.1 ms -5 ms shop [.] spend'
	ours diff before.data after.data --flamegraph graph.svg
	xmllint --noout graph.svg
	expect_match '<title>checkout \(before 10 ms, 66\.45%; after 5 ms, 49\.75%; -5 ms\).* width="59\.76.* fill="hsl\(215,' graph.svg
	expect_match '<title>browse \(before 5\.1 ms, 33\.55%; after 0 us, 0\.00%; -5\.1 ms\).* fill="hsl\(215,90%' graph.svg
	expect_match '<title>search \(before 0 us, 0\.00%; after 5\.1 ms, 50\.25%; \+5\.1 ms\).* fill="hsl\(0,90%' graph.svg
	expect_match '<title>main \(before 5\.1 ms, .* fill="hsl\([0-9]+,0%' graph.svg
}

test_a_jits_code_is_matched_across_processes() {
	mkdir tmp
	gcc -xc -o jit - <<-'EOF'
		#include <stdio.h>
		#include <string.h>
		#include <sys/mman.h>
		#include <unistd.h>
		__attribute__((optimize("O1"))) static void touch(char *page) { *page = 1; }
		int main(void) {
			char *code = mmap(0, 8192, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			char path[64];
			sprintf(path, "tmp/perf-%d.map", getpid());
			fprintf(fopen(path, "w"), "%p 20 script.1\n", code);
			memcpy(code, touch, 32);
			((void (*)(char *))code)(code + 4096);
		}
	EOF
	stock_record -e faults:u -c 1 -o one.data -- ./jit
	stock_record -e faults:u -c 1 -o two.data -- ./jit
	expect_status 0 perf-bpf diff -q --symfs . one.data two.data
	expect_match '% +1 +1 +0 +\[JIT\] +\[\.\] script\.1$' out
}

test_events_that_only_one_has() {
	stock_record -o both.data -e "$GETPRIORITY" -e faults -- "$WORKLOADS/call-tree" 20
	stock_record -o faults.data -e page-faults -- true
	record_tree -g
	expect_status 0 perf-bpf diff both.data perf.data -s comm
	expect_match 'left out, since only both.data has it: faults' err
	expect_match '^ +33\.33% +\+0\.00% +20 +200 +\+180 +thread$' out
	expect_status 0 perf-bpf diff both.data perf.data --flamegraph -
	expect_match '<title>all \(before 60 events, 100\.00%; after 600 events, ' out
	expect_status 0 perf-bpf diff both.data faults.data
	expect_match "^# Event 'faults" out
	expect_error 'no event in common' perf-bpf diff -q faults.data perf.data
	expect_error 'third recording' perf-bpf diff a b c
	expect_error 'would be overwritten' perf-bpf diff --flamegraph perf.data both.data
	expect_error 'missing.data' perf-bpf diff -q perf.data missing.data
}
