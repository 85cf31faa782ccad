# shellcheck shell=bash
# How scripts/test and scripts/matrix run their parts side by side, and the parts that they share.
# A part prints a line for each test, which starts with "ok", "FAIL" or "skip".

export BUILD=${BUILD:-build}

build() {
	make -s -j"$(nproc)" WERROR=1 V=1 O="$BUILD" "$@"
}

# Recording needs root. Without it those tests are skipped, and say so.
as_root() {
	if ((EUID != 0)) && sudo true; then
		sudo --preserve-env=BUILD,CC,CI,KERNEL_SRC,PERF,QUICK env PATH="$PATH" "$@"
	else
		env "$@"
	fi
}

# check NAME COMMAND...: a test that is one command.
check() {
	local output
	if output=$("${@:2}" 2>&1); then
		echo "ok    $1"
	else
		echo "FAIL  $1"
		tail -n 60 <<<"$output" | sed 's/^/      /'
	fi
}

# own_part NAME: a part that needs only this machine's own compiler and libraries.
own_part() {
	local files linter
	case $1 in
	tests) as_root tests/run ;;
	basics)
		as_root tests/run tests/unit/*.c \
			tests/e2e/{layout,record,record-events,record-targets,libbpf-dialect,output,report}.sh
		;;
	unsanitized)
		as_root tests/run tests/e2e/{install,zz-many-programs,limits,record-input,record,output}.sh
		;;
	sanitized)
		build CFLAGS='-O1 -g' SANITIZE=1 O="$BUILD/asan" LIBPERF_DIR="$BUILD/libperf-src" test-programs
		# One builds a binary of its own, and the other is all teardown.
		mapfile -t files < <(printf '%s\n' tests/e2e/*.sh | grep -v 'install\|many-programs')
		as_root BUILD="$BUILD/asan" tests/run tests/unit/*.c "${files[@]}"
		;;
	fuzz)
		build fuzzers
		as_root tests/run tests/fuzz/fuzz.sh
		;;
	lint)
		for linter in format tidy shell; do
			check "lint: $linter" build -k "lint-$linter"
		done
		;;
	[1-9]*.*-basics)
		as_root tests/run-vm "${1%-basics}" 'tests/vm/machine.sh:descendants|skipped_hits|asleep' \
			tests/vm/{accounting,gate,kprobes,off-cpu,spans,stacks,uprobe-insns,usdt}.sh
		;;
	[1-9]*.* | newest) as_root tests/run-vm "$1" ;;
	*) echo "there is no part $1" && return 2 ;;
	esac
}

# run_part NAME: through the caller's function "part". One that stops early is a failure too.
run_part() {
	local start=$SECONDS status
	echo "== $1"
	set +e
	(
		set -e
		part "$1"
	) 2>&1 </dev/null | grep --line-buffered -avE '^(==|[0-9]+ passed,) ' | tee "$logs/$1"
	status=${PIPESTATUS[0]}
	set -e
	((status == 0)) || grep -aq '^FAIL  ' "$logs/$1" || echo "FAIL  $1 (status $status)" | tee -a "$logs/$1"
	echo "== $1 took $((SECONDS - start)) s"
}

# take_parts NAME...: runs those that no other worker has taken.
take_parts() {
	local name
	# A background job would ignore Ctrl-C.
	trap 'exit 130' INT
	renice -n 5 "$BASHPID" >/dev/null
	for name; do
		mkdir "$logs/.$name" 2>/dev/null || continue
		run_part "$name" >"$logs/.$name/output"
	done
}

# run_parts NAME...: ends with the line "N passed, N failed, N skipped".
#
# Parts that trace on this machine's kernel would see each other's probes, so they take turns. They
# mostly wait. Each of the others keeps a core busy, and they start in the order given.
run_parts() {
	local name in_turn=() beside=()
	logs=$(mktemp -d)
	trap 'rm -rf "$logs"' EXIT
	for name; do
		case $name in
		tests | basics | *sanitized | viewers | recipes | *-tests) in_turn+=("$name") ;;
		*) beside+=("$name") ;;
		esac
	done

	for _ in $(seq "$(nproc)"); do
		take_parts "${beside[@]}" &
	done
	for name in "${in_turn[@]}"; do
		run_part "$name"
	done
	wait
	for name in "${beside[@]}"; do
		cat "$logs/.$name/output"
	done

	cd "$logs" || return
	# Each failure is shown again, with its first lines, since a long log is read from its end.
	awk '!/^      / { shown = 0 } shown && shown++ <= 12
		/^ok    / { p++ } /^skip  / { s++ } /^FAIL  / { f++; shown = 1; print FILENAME ": " $0 }
		END { printf "%d passed, %d failed, %d skipped\n", p, f, s; exit f > 0 }' "$@"
}
