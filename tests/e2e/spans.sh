# shellcheck shell=bash disable=SC2016
# --slower-than and --until.
# shellcheck source=tests/span-lib.sh
. "$TOP/tests/span-lib.sh"

# The workload measures each call from within and from outside, and the probes lie between the two.
test_slow_calls_by_the_workloads_own_clock() {
	needs uprobes
	record -g -e "uprobe/$SPANS:serve index text:string" --slower-than 15ms "$SPANS" naps 60
	mv out clock.txt
	expect_clean_reading
	stock script -G -F trace:period,trace >kept.txt
	expect_match "serve: $(wc -l <kept.txt) samples kept, 0 lost, $((60 - $(wc -l <kept.txt))) faster \]" err
	awk 'NR == FNR { inside[$1] = $2; around[$1] = $3; missing += $2 >= 15e6; next }
		{ i = substr($3, 7); missing -= inside[i] >= 15e6 }
		$1 < 15e6 || $1 < inside[i] || $1 > around[i] ||
			$4 " " $5 " " $6 " " $7 != "text=\"call " i "\" retval=" (0 - i) " duration=" $1 { print; exit 1 }
		END { if (missing || FNR < 6) exit 1 }' clock.txt kept.txt
	stock script -F ip,sym | awk -v RS= '{ print $2, $4 }' | uniq >frames.txt
	expect_equal frames "$(<frames.txt)" 'serve serve_half'
}

# The call of serve() lies within that of serve_half(), whose return address the kernel has replaced.
test_stacks_start_in_the_timed_function() {
	needs uprobes
	local mode reader
	for mode in fp dwarf unwind; do
		record --call-graph "$mode" -e "uprobe/$SPANS:serve index" --slower-than 0 --filter 'index == 0' \
			-e "uprobe/$SPANS:serve_half" --slower-than 1000s "$SPANS" naps 1
		for reader in stock perf-bpf; do
			expect_equal "$mode, read by $reader" \
				"$($reader script -F ip,sym --no-inline | awk -v RS= '{ print $2, $4, $6 }')" 'serve serve_half main'
		done
	done
}

test_calls_that_end_oddly() {
	needs uprobes
	record_calls_that_end_oddly di
	expect_calls_that_end_oddly
	record -e "uprobe/$SPANS:step_* index=%di:s64" --slower-than 0 "$SPANS" jumps 6
	expect_match 'step: 3 samples kept, 0 lost, 4 unfinished \]' err
	expect_equal "short results" "$(fields perf_bpf_probe:step)" 'index=0 retval=0,index=2 retval=-2,index=4 retval=-4'
}

test_targets() {
	needs uprobes
	start_bystander
	record -e "uprobe/$CALLS:hit" --slower-than 0 sh -c '"$0" -t 2 -k 2 70; "$0" 7' "$CALLS"
	expect_match 'hit: 357 samples kept, 0 lost \]' err
	start_calls -t 3 70
	start_record -e "uprobe.multi/$CALLS:hit" --slower-than 0 -t "$target"
	rm go
	expect_exit "$recorder" 0
	expect_match 'hit: 70 samples kept, 0 lost \]' err
}

test_until_a_marker_a_function_or_a_tracepoint() {
	needs uprobes
	record -e "usdt/$SPANS:spans:begin text=arg2:string" --until 'done' --slower-than 2ms "$SPANS" markers 6
	expect_match 'begin: 3 samples kept, 0 lost, 3 unfinished, 3 without a start \]' err
	expect_equal spans "$(fields sdt_spans:begin)" 'text="call 0",text="call 2",text="call 4"'
	take_tracepoint
	record -e "u:$CALLS:inner number" --until hit -e "u:$CALLS:hit number" --until "$TRACEPOINT" \
		--filter 'number > 0' "$CALLS" 3
	expect_equal "to a function" "$(fields perf_bpf_probe:inner)" number=0,number=1,number=2
	expect_equal "to a tracepoint" "$(fields perf_bpf_probe:hit)" number=1,number=2
}

test_goroutines() {
	needs uprobes
	build_goroutines
	record_goroutines
	expect_goroutines
	# On arm64, Go before 1.21 leaves the frame pointers behind when it moves a stack.
	expect_equal "stacks by their number of calls" \
		"$(perf-bpf script -F ip,sym | awk -v RS= '{ print gsub(/main\.dig/, "") }' | sort -n | uniq -c | xargs)" \
		"$(printf '20 %d\n' {1..10} | xargs)"
}

# A probe within an instruction would corrupt the program. Go links its text at 0x400000.
test_return_instructions_are_where_objdump_has_them() {
	needs uprobes
	build_goroutines
	expect_status 0 perf-bpf check 'uprobe/./pool:runtime.g[a-z]*' --slower-than 0
	awk '$1 == "event" { ends = /__return/ } ends && $1 == "site" { gsub(/.*\+0x|\)/, ""); print }' out | sort >ours.txt
	objdump -d --adjust-vma=-0x400000 pool | awk -F '[: \t]+' '/\tret/ { print $2 }' | sort >objdump.txt
	(($(wc -l <ours.txt) > 100))
	expect_equal "sites that are no return" "$(comm -23 ours.txt objdump.txt)" ''
}

test_an_exception_passes_through_a_timed_function() {
	needs uprobes
	g++ -O2 -g -x c++ - -o thrower <<-'EOF'
		#include <string>
		__attribute__((noipa)) int parse(int n) { std::string s(99, 'x'); if (n % 3 == 0) throw s; return n + s.size(); }
		int main() { for (int i = 0; i < 6; i++) try { parse(i); } catch (...) {} }
	EOF
	record -e 'uprobe/./thrower:parse n' --slower-than 0 ./thrower
	expect_match 'parse: 4 samples kept, 0 lost, 2 unfinished \]' err
	expect_no_match warning err
	expect_equal calls "$(fields perf_bpf_probe:parse)" 'n=1 retval=100,n=2 retval=101,n=4 retval=103,n=5 retval=104'
}

test_long_strings() {
	needs uprobes
	cc -O1 -g -x c - -o words <<-'EOF'
		#include <string.h>
		char text[5001], b[] = "b", c[] = "c";
		__attribute__((noipa)) void say(char *a, char *b) {}
		int main(void) { memset(text, 'x', 5000); say(text + 905, b); say(text, 0); say((char *)8, c); }
	EOF
	record -e 'uprobe/./words:say a:string b:string' --slower-than 0 ./words
	expect_match 'in 2 samples a string is empty or cut short' err
	expect_equal strings "$(fields perf_bpf_probe:say)" \
		"a=\"$(printf 'x%.0s' {1..4095})\" b=\"b\",a=\"$(printf 'x%.0s' {1..4092})...\" b=\"\",a=\"\" b=\"c\""
}

test_stat_has_a_histogram_for_each_function() {
	needs uprobes
	counted --json -e "uprobe/$SPANS:serve*" --slower-than 0 \
		-e "exec=$SPANS;late=serve index" --slower-than 20ms --filter 'index == 19' "$SPANS" naps 30
	expect_json '.[0].events | map([.name[15:], .count, ([.buckets[].count] | add)]) | sort' \
		'[["late",1,1],["serve",30,30],["serve_half",2,2]]'
	expect_json '.[0].events[] | select(.name[15:] == "serve") | [.buckets[] | select(.max > 2e7).count] | add >= 3' true
	counted -e "uprobe/$SPANS:step_risky" --slower-than 0 "$SPANS" jumps 2
	expect_match '^ +1  perf_bpf_probe:step_risky, 1 unfinished$' out
	expect_match '^ +[0-9.]+ [nmu]?s - +[0-9.]+ [nmu]?s  1  #{40}$' out
}

test_mistakes() {
	needs uprobes
	local hit=uprobe/$CALLS:hit
	expect_error 'must follow the -e of a function or a marker' perf-bpf record -e cpu-clock --slower-than 1ms true
	expect_error '"5" is not a time' perf-bpf check "$hit" --slower-than 5
	expect_error 'from its entry, and this is a marker' perf-bpf check "usdt/$SPANS:begin" --slower-than 0
	expect_error 'from its entry, and this is its return' perf-bpf check "$hit%return" --slower-than 0
	expect_error 'at the same place' perf-bpf check "$hit" --until hit
	expect_error '--until uprobe/.*:hti: .*hti' perf-bpf check "$hit" --until hti
	expect_error 'has a field duration already' perf-bpf check "$hit duration=number" --slower-than 0
	expect_error '\$retval is one plain number' perf-bpf check "$hit \$retval:string" --slower-than 0
}
