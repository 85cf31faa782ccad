# shellcheck shell=bash
# The commands of Documentation/recipes.md, on real programs. Those that need kprobes or the whole
# machine are in tests/vm/manual.
# shellcheck source=tests/page-lib.sh
. "$TOP/tests/page-lib.sh"

readonly PROGRAMS=$TOP/tests/recipes

recipe() {
	needs uprobes perf
	open_section "$TOP/Documentation/recipes.md" "$1"
}

# start_server [CC_OPTION]...: starts it, and waits until it has served a request. Sets $PID.
start_server() {
	gcc -D_GNU_SOURCE -O1 -g -fno-inline -pthread "$@" -o server "$PROGRAMS/server.c"
	rm -f requests answers
	mkfifo requests
	./server <requests >answers &
	export PID=$!
	exec 3>requests
	echo /ready >&3
	eventually 60 test -s answers
}

# serve COUNT PATH [COUNT PATH]...: sends those requests, after which the server exits.
serve() {
	while (($#)); do
		for _ in $(seq "$1"); do echo "$2"; done
		shift 2
	done >&3
	exec 3>&-
	wait "$PID"
}

# record_allocations SEARCHES: makes perf.data, by the first command of that recipe.
record_allocations() {
	recipe 'Who allocates the most memory?'
	start_server
	start_command 1
	serve 100 /item 20 /login "$1" /search
	finish_command 1
}

# Its only socket is in the test's folder. PostgreSQL refuses to run as root.
start_postgres() {
	local bin as_nobody=(setpriv --reuid nobody --regid nogroup --clear-groups)
	bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
	needs "$bin/postgres"
	install -d -o nobody data
	"${as_nobody[@]}" "$bin/initdb" --no-sync --auth trust -D data >initdb.log
	"${as_nobody[@]}" "$bin/postgres" -D data -c listen_addresses= -k "$PWD/data" 2>postgres.log &
	export PID=$! PATH=$bin:$PATH PGHOST=$PWD/data PGPORT=5432 PGUSER=nobody PGDATABASE=postgres
	eventually 60 pg_isready -q
}

test_slow_queries() {
	local session
	recipe 'Which PostgreSQL queries are slow?'
	start_postgres
	mkfifo queries
	psql -XAt <queries >rows &
	session=$!
	exec 3>queries
	echo 'SELECT 0;' >&3
	eventually 60 test -s rows

	start_command 1
	# One session was open before the run, and the other is new.
	printf 'SELECT %s;\n' {1..20} 'pg_sleep(0.3)' >&3
	exec 3>&-
	wait "$session"
	psql -X -c 'SELECT pg_sleep(0.5)' >rows
	kill -INT "$PID"
	finish_command 1

	expect_equal 'slow queries' "$(sed -nE 's/.* sql="(.*sleep\(0\.([35])\).*)" duration=([0-9]+)$/\2 \3 \1/p' 1.out |
		awk '$2 >= $1 * 1e8 { print $3, $4 }')" $'SELECT pg_sleep(0.3);\nSELECT pg_sleep(0.5)'
	# On a busy machine, any query can be slow.
	expect_equal 'all queries' "$(awk '/ kept, 0 lost, .* faster ]$/ { print $6 + $11 }' 1.out)" 22
	expect_equal 'fast queries that are shown' "$(awk -F duration= 'NF == 2 && $2 < 2e8' 1.out)" ''
}

test_allocations() {
	record_allocations 2
	expect_match ' 122 samples kept, 0 lost' 1.out
	run_command 2
	expect_match "Event count .*: $((100 * 4096 + 20 * 256 + 2 * 1048576))\$" 2.out
	expect_match '83.49%--load_index$' 2.out
	expect_match '16.31%--render_page$' 2.out
	run_command 3
	expect_match 'load_index \(2 MiB, 2 samples' allocations.svg
}

test_leak() {
	recipe 'What leaks?'
	cp "$TOP/Documentation/examples/leaks.bpf.c" .
	start_server -fno-omit-frame-pointer
	start_command 1
	serve 100 /item 20 /login 2 /search
	finish_command 1
	expect_equal 'the first row' "$(grep -A 5 '^not_freed:' 1.out | sed 's/+0x.*//' | xargs)" \
		"not_freed: pid bytes blocks $PID 5120 20 new_session handle main"
	expect_match '^  untracked +0$' 1.out
}

test_blocked_threads() {
	recipe 'Where do threads block?'
	start_server
	start_command 1
	serve 2 /report
	finish_command 1
	run_command 2
	perf-bpf script -F comm,period,ip,sym --json >samples
	expect_equal 'sleeps of the backup thread' "$(jq -s 'map(select(.comm == "backup" and .period >= 3e8 and
		any(.callchain[]; .sym == "usleep"))) | length' samples)" 2
	expect_equal 'waits for the lock' "$(jq -s 'map(select([.callchain[].sym] |
		index(["read_table", "handle", "main"]))) | length' samples)" 2
}

test_before_a_slow_request() {
	recipe 'What happened just before a slow request?'
	start_server
	start_command 1
	serve 100 /item 1 /report
	finish_command 1
	expect_equal dumps "$(compgen -G 'perf.data.2*' | wc -l)" 1
	run_command 2
	expect_equal 'the last sample' "$(grep . 2.out | tail -n 1 | grep -o 'path="[^"]*"')" 'path="/report"'
	expect_equal 'sleeps of the backup thread' "$(grep -c ' backup .* offcpu-time: .*clock_nanosleep' 2.out)" 1
}

# Debian 12's Python has no perf trampoline, so Debian 13's runs with its own libc, as newest-perf does.
use_python_with_trampolines() {
	local root=$PERF_BPF_CACHE/python/root libraries
	! python3 -c 'import sys; sys.activate_stack_trampoline' 2>/dev/null || return 0
	[[ -d $root ]] || skip "needs Python 3.12, which 'scripts/matrix recipes' fetches"
	libraries=$root/usr/lib/$MACHINE-linux-gnu
	mkdir bin
	printf '#!/bin/bash\nexec %q/ld-linux-*.so.? --library-path %q %q "$@"\n' \
		"$libraries" "$libraries" "$root/usr/bin/python3" | install /dev/stdin bin/python3
	PATH=$PWD/bin:$PATH
}

# profile_primes COUNT FUNCTION: runs the recipe, whose program must find that many primes and spend
# most of its time in that function. The runtime's perf map is removed before the report.
profile_primes() {
	local pid
	run_command 1
	expect_match "^$1\$" 1.out
	pid=$(perf-bpf script -G -F pid 2>/dev/null | awk 'NF { pid = $1 } END { print pid }')
	rm "/tmp/perf-$pid.map"
	run_command 2
	perf-bpf report -q --folded >folded
	expect_equal "most time is in $2" "$(awk -v name="$2" '{ all += $NF } $0 ~ name { own += $NF }
		END { print (own > all / 2) }' folded)" 1
}

test_python() {
	recipe 'Where does Python spend its time?'
	use_python_with_trampolines
	cp "$PROGRAMS/primes.py" .
	profile_primes 17984 ';py::<module>:.*;py::count_primes:.*;py::is_prime:'
}

test_node() {
	recipe 'Where does Node.js spend its time?'
	needs node
	cp "$PROGRAMS/primes.js" .
	profile_primes 216816 ';node::Start;.*;JS:.countPrimes '
}

test_java() {
	recipe 'Where does Java spend its time?'
	needs javac
	javac -d . "$PROGRAMS/Primes.java"
	profile_primes 216816 ';JavaMain;.*Primes.(countPrimes|isPrime)'
}

test_sharing() {
	record_allocations 2
	recipe 'How do I share a recording?'
	run_command 1
	run_command 3
	expect_equal 'exported names' "$(jq '[.. | strings | select(. == "load_index")] | length' profile.json)" 1
	rm -r server "$HOME/.debug"
	run_command 2
	expect_equal stacks "$(sed 's/.*;main;//' 2.out)" "$(printf 'handle;%s;malloc %s\n' \
		load_index 2097152 new_session 5120 render_page 409600)"
}

test_comparing() {
	record_allocations 2
	record_allocations 6
	recipe 'What changed between two recordings?'
	run_command 1
	expect_match ' 2 MiB +6 MiB +\+4 MiB +1048576$' 1.out
	expect_match ' 400 KiB +400 KiB +0 B +4096$' 1.out
	run_command 2
	expect_match 'load_index .*2 MiB.*6 MiB' change.svg
}
