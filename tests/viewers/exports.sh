# shellcheck shell=bash disable=SC2016
# Each format of perf bpf export, read by a viewer's own code.
# shellcheck source=tests/shop-lib.sh
. "$TOP/tests/shop-lib.sh"

readonly VIEWERS=$PERF_BPF_CACHE/viewers

pprof() {
	needs go
	go tool pprof "$@" 2>pprof.err || fail "pprof $*: $(cat pprof.err)"
	expect_equal 'warnings of pprof' "$(grep -v 'as range, not regexp' pprof.err)" ''
}

# top COLUMN OPTION...: each function's flat weight for column 1, or for 4 with all that it calls.
top() {
	pprof -top -nodefraction=0 "${@:2}" | awk -v column="$1" '$2 ~ /^[0-9.]+%$/ && $column + 0 {
		weight = $column; sub(/^.*% +/, ""); printf "%s %.0f\n", $0, weight }' | sort
}

test_pprof_has_the_numbers_of_report() {
	stock_record -g -e cpu-clock -e "$GETPRIORITY" -- "$WORKLOADS/call-tree" 5000
	ours export -q --format pprof -o all.pb.gz
	ours report -q --folded >folded
	pprof -raw all.pb.gz >raw
	expect_match '^cpu_clock/nanoseconds\[dflt\] syscalls_sys_enter_getpriority/count$' raw
	expect_match "^1: .*/call-tree $(readelf -n "$WORKLOADS/call-tree" | awk '/Build ID/ { print $3 }') " raw
	awk -F '[; ]' '/^cpu-clock;/ { sums[$(NF - 1)] += $NF } END { for (s in sums) printf "%s %.0f\n", s, sums[s] }' folded |
		sort | diff - <(top 1 -noinlines -unit=ns all.pb.gz)
	expect_equal 'calls' "$(top 1 -sample_index=1 -noinlines all.pb.gz | sed 's/.*getpriority //')" 15000
}

test_pprof_has_lines_labels_and_hosts() {
	local line
	record_shop -g --weight waits=wait_us -o one.data --
	unshare --uts bash -ec 'echo other >/proc/sys/kernel/hostname; exec "$@"' - \
		perf-bpf record -q --call-graph dwarf -o two.data -e waits.o --attach "spent=$WORKLOADS/shop:spend" \
		--payload waits=wait --weight waits=wait_us "$WORKLOADS/shop" 20
	ours export --format pprof -i one.data -i two.data --label kind,bytes -o all.pb.gz
	top 4 -unit=us all.pb.gz >all
	expect_match '^checkout 30000$' all
	expect_match '^pay \(inline\) 30000$' all
	expect_match '^browse 10100$' all
	line=$(grep -n 'work(1000)' "$TOP/tests/workloads/shop.c" | cut -d : -f 1)
	expect_match "^pay .*shop\\.c:$line \\(inline\\) 30000\$" <(top 4 -unit=us -lines all.pb.gz)
	expect_equal 'one host' "$(top 1 -unit=us -tagfocus=host=other all.pb.gz)" 'spend 25050'
	expect_equal 'one command' "$(top 1 -unit=us -tagfocus=comm=till all.pb.gz)" 'spend 30000'
	expect_equal 'a string' "$(top 1 -unit=us -tagfocus=kind=low all.pb.gz)" 'spend 10100'
	expect_equal 'a range' "$(top 1 -unit=us -tagfocus=bytes=1kb:10kb all.pb.gz)" 'spend 110'
}

test_the_script_of_the_fleet_page() {
	needs root
	sed -n '/^#!/,/^```/{/^```/!p}' "$TOP/Documentation/fleet.md" | install /dev/stdin to-pprof
	record -g -e "$GETPRIORITY" --switch-output=20ms "$WORKLOADS/call-tree" 100 50 3000
	printf '%s\n' perf.data.[0-9]* | xargs -n 1 ./to-pprof
	expect_equal calls "$(top 1 -noinlines ./*.pb.gz | sed 's/.*getpriority //')" 300
}

profiler() {
	PROFILER_CLI_SESSION_DIR=sessions PROFILER_CLI_NO_SYMBOLICATE=1 \
		node "$VIEWERS/profiler-cli/dist/profiler-cli.js" "$@"
}

# Its "load" gives up on a daemon that takes half a second to start, and that daemon goes on.
load_profile() {
	needs node jq
	[[ -e $VIEWERS/ready ]] || skip "needs Firefox Profiler: scripts/matrix viewers"
	ours export --format firefox -o profile.json
	trap 'profiler stop --all >/dev/null' EXIT
	profiler load profile.json --session test >load.log 2>&1 || expect_match 'did not become ready' load.log
	eventually 60 profiler thread list --session test --json >threads.json 2>list.log
}

test_firefox_profiler() {
	record_odd_shop --weight waits=wait_us
	load_profile
	profiler thread samples --session test --thread t-0 >samples.txt
	grep -F -- "odd!$ODD_FUNCTION - total: 5.050ms (100.0%)" samples.txt
	profiler thread markers --session test --thread t-1 --list >markers.txt
	expect_equal markers "$(grep -c 'bpf_output:waits .* instant .*✓ *wait_us=1,000μs bytes=1.02MB change=-950 kind=high' markers.txt)" 10
}

test_firefox_profiler_has_spans() {
	local thread
	record_spans
	load_profile
	for thread in $(jq -r '.. | .threadHandle? // empty' threads.json | sort -u); do
		profiler thread markers --session test --thread "$thread" --list --min-duration 5
	done >markers.txt
	expect_equal 'slow calls' "$(grep -c '^  m-[0-9]* *read_here ' markers.txt)" 3
	(($(grep -c '^  m-[0-9]* *offcpu-time ' markers.txt) >= 3))
}

test_speedscope_has_spans() {
	local page=$VIEWERS/speedscope/dist/release/index.html
	needs node chromium-headless-shell
	[[ -e $page ]] || skip "needs speedscope: scripts/matrix viewers"
	record_spans
	ours export --format perfetto --tid "$(stock script -G -F pid | awk 'NR == 1 { print $1 }')" -o trace.json
	echo "speedscope.loadFileFromBase64('trace.json', '$(base64 -w 0 trace.json)')" >trace.js
	node "$TOP/tests/viewers/browser.js" "file://$page#localProfilePath=$PWD/trace.js&view=sandwich" >table <<-'EOF'
		await document.body.innerText.includes("offcpu-time")
		print document.body.innerText
	EOF
	expect_match 'blocks \(pid [0-9]+' table
	expect_equal 'slow calls' "$(grep -c 'read_here {.*"duration":' table)" 3
}
