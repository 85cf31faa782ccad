# shellcheck shell=bash
# What the tests of record share.

readonly CALLS=$WORKLOADS/calls
readonly ON_HIT="exec=$CALLS;hit=hit"
readonly TRACEPOINT=syscalls:sys_enter_sched_get_priority_max
readonly TRACEFS=/sys/kernel/tracing

# Conditions that keep 1 in 7 of the workload's calls, by where the program runs.
readonly HIT_1_IN_7='PT_REGS_PARM1(regs) % 7 == 0'
readonly SEEK_1_IN_7='PT_REGS_PARM2(regs) % 7 == 0'
readonly TRACEPOINT_1_IN_7='words[2] % 7 == 0'
export CALLS ON_HIT TRACEPOINT TRACEFS HIT_1_IN_7 SEEK_1_IN_7 TRACEPOINT_1_IN_7

# compile_bpf OBJECT [CLANG_ARG]...: from the source on stdin.
compile_bpf() {
	local arch=x86
	[[ $MACHINE == aarch64 ]] && arch=arm64
	clang -target bpf -O2 -g "-D__TARGET_ARCH_$arch" "-D__${MACHINE}__" \
		-idirafter "$SYSROOT/usr/include/$MACHINE-linux-gnu" -x c -c - -o "$@"
}

licence() {
	echo 'char LICENSE[] SEC("license") = "GPL";'
}

# uapi_object FILE [CLANG_ARG]...: from the source on stdin, after the usual includes.
uapi_object() {
	{
		printf '#include <%s>\n' linux/bpf.h linux/ptrace.h stdbool.h bpf/bpf_helpers.h bpf/bpf_tracing.h
		licence
		cat
	} | compile_bpf "$@"
}

# c_source FILE: from the source on stdin, whose first line becomes the third.
c_source() {
	{ echo '#include <perf-bpf.h>' && licence && cat; } >"$1"
}

# object FILE [SECTION CONDITION]...: a program in each section that keeps hits on that condition.
object() {
	local file=$1 number=0
	shift
	while (($#)); do
		printf 'SEC("%s") int program%d(void *ctx) {\n' "$1" $((number++))
		printf 'struct pt_regs *regs = ctx; unsigned long *words = ctx;\n'
		printf 'return %s; }\n' "$2"
		shift 2
	done | uapi_object "$file"
}

# many_functions COUNT FILE: a program that calls f0, f1 and so on, once each. They return their numbers.
many_functions() {
	awk -v count="$1" 'BEGIN {
		for (i = 0; i < count; i++)
			printf "int f%d(void) { return %d; }\n", i, i
		print "int main(void) {"
		for (i = 0; i < count; i++)
			printf "f%d();\n", i
		print "}"
	}' | cc -x c - -o "$2"
}

# A program without a gate filters the tracepoint for everybody, so its tests take turns.
take_tracepoint() {
	needs root
	exec 9<"$(command -v flock)"
	flock 9
}

# record ARG...: must succeed. Its messages are in "err".
record() {
	expect_status 0 perf-bpf record "$@"
}

# start_calls ARG...: starts the workload and waits until it stands at the gate "go". Sets $target.
start_calls() {
	"$CALLS" -w go "$@" &
	target=$!
	eventually 60 test -e go
}

# start_record ARG...: starts a recording to perf.data and waits until it runs. Sets $recorder.
start_record() {
	rm -f perf.data
	perf-bpf record "$@" >out 2>err &
	recorder=$!
	eventually 100 is_recording
}

is_recording() {
	[[ -e perf.data ]] || { kill -0 "$recorder" 2>/dev/null || [[ -e perf.data ]] || fail "record ended: $(cat err)"; false; }
}

# has_lines COUNT REGEX FILE: at least that many.
has_lines() {
	[[ -e $3 ]] && (($(grep -c "$2" "$3") >= $1))
}

# expect_exit PID STATUS
expect_exit() {
	local got=0
	wait "$1" 2>/dev/null || got=$?
	((got == $2)) || fail "status $got, wanted $2: $(cat err)"
}

# The process that owns the probes of the command $recorder. The workload was forked before it.
worker_pid() {
	local children
	read -ra children <"/proc/$recorder/task/$recorder/children" || true
	echo "${children[-1]}"
}

# probes_named NAME: the lines in tracefs for the probes of that name.
probes_named() {
	grep -hE "perf_bpf_probe_[0-9a-f]+/$1_[0-9a-f]+ " "$TRACEFS"/[ku]probe_events ||
		(($? == 1)) || fail "cannot read the probes in $TRACEFS"
}

no_probe_named() {
	[[ -z $(probes_named "$1") ]]
}

# expect_clean_reading: no command of stock perf's has anything to warn of.
expect_clean_reading() {
	stock script >script.txt
	stock report --stdio >report.txt
	stock report --stdio --header >header.txt
	stock evlist -v >evlist.txt
	stock buildid-list >buildids.txt
}

export target recorder

# record_while_stopped CALLS ARG...: nothing is drained during that many calls.
record_while_stopped() {
	start_calls -s finished "$1"
	start_record "${@:2}" -p "$target"
	kill -STOP "$(worker_pid)"
	rm go
	eventually 60 test -e finished
	kill -CONT "$(worker_pid)"
	rm finished
	expect_exit "$recorder" 0
}
