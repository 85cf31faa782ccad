# shellcheck shell=bash
# Helpers for the tests of record.

readonly CALLS=$WORKLOADS/calls
readonly ON_HIT="exec=$CALLS;hit=hit"
readonly TRACEPOINT=syscalls:sys_enter_sched_get_priority_max
readonly TRACEFS=/sys/kernel/tracing

# Conditions that keep 1 in 7 of the workload's calls. There is one for each attach point.
readonly HIT_1_IN_7='PT_REGS_PARM1(regs) % 7 == 0'
readonly SEEK_1_IN_7='PT_REGS_PARM2(regs) % 7 == 0'
readonly TRACEPOINT_1_IN_7='words[2] % 7 == 0'
export CALLS ON_HIT TRACEPOINT TRACEFS HIT_1_IN_7 SEEK_1_IN_7 TRACEPOINT_1_IN_7

# compile_bpf OBJECT [CLANG_ARG]...: compiles the source on stdin into OBJECT.
compile_bpf() {
	local arch=x86
	[[ $MACHINE == aarch64 ]] && arch=arm64
	clang -target bpf -O2 -g "-D__TARGET_ARCH_$arch" "-D__${MACHINE}__" \
		-idirafter "$SYSROOT/usr/include/$MACHINE-linux-gnu" -x c -c - -o "$@"
}

licence() {
	echo 'char LICENSE[] SEC("license") = "GPL";'
}

# uapi_object FILE [CLANG_ARG]...: like compile_bpf, but adds UAPI and libbpf headers and a licence.
uapi_object() {
	{
		printf '#include <%s>\n' linux/bpf.h linux/ptrace.h stdbool.h bpf/bpf_helpers.h bpf/bpf_tracing.h
		licence
		cat
	} | compile_bpf "$@"
}

# c_source FILE: writes the source on stdin to FILE, after two lines: perf-bpf.h and a licence.
c_source() {
	{ echo '#include <perf-bpf.h>' && licence && cat; } >"$1"
}

# object FILE [SECTION CONDITION]...: compiles an object with one program in each SECTION. The
# program keeps the hits that meet its CONDITION.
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

# many_functions COUNT FILE: builds an executable that calls f0, f1 and so on, once each. Each
# function returns its own number.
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

# Takes a lock on the tracepoint until the test ends. A program without a gate filters the
# tracepoint for every perf user, so such tests must not run at the same time.
take_tracepoint() {
	needs root
	exec 9<"$(command -v flock)"
	flock 9
}

# record ARG...: runs perf-bpf record, which must succeed. Its messages go to the file "err".
record() {
	expect_status 0 perf-bpf record "$@"
}

# start_calls ARG...: starts the "calls" workload, and returns once it has created the file "go".
# The workload waits until that file is removed. Sets $target to its pid.
start_calls() {
	"$CALLS" -w go "$@" &
	target=$!
	eventually 60 test -e go
}

# start_record ARG...: starts recording to perf.data in the background, and waits until the
# recording runs. Sets $recorder to its pid.
start_record() {
	rm -f perf.data
	perf-bpf record "$@" >out 2>err &
	recorder=$!
	eventually 100 is_recording
}

is_recording() {
	[[ -e perf.data ]] || { kill -0 "$recorder" 2>/dev/null || [[ -e perf.data ]] || fail "record ended: $(cat err)"; false; }
}

# has_lines COUNT REGEX FILE: succeeds if at least COUNT lines of FILE match REGEX.
has_lines() {
	[[ -e $3 ]] && (($(grep -c "$2" "$3") >= $1))
}

# expect_exit PID STATUS
expect_exit() {
	local got=0
	wait "$1" 2>/dev/null || got=$?
	((got == $2)) || fail "status $got, wanted $2: $(cat err)"
}

# Prints the pid of the worker of $recorder. It is the last child, as the workload is forked first.
worker_pid() {
	local children
	read -ra children <"/proc/$recorder/task/$recorder/children" || true
	echo "${children[-1]}"
}

# probes_named NAME: prints the lines of kprobe_events and uprobe_events for our probes called NAME.
probes_named() {
	grep -hE "perf_bpf_probe_[0-9a-f]+/$1_[0-9a-f]+ " "$TRACEFS"/[ku]probe_events ||
		(($? == 1)) || fail "cannot read the probes in $TRACEFS"
}

no_probe_named() {
	[[ -z $(probes_named "$1") ]]
}

# expect_clean_reading: stock perf's commands must read perf.data without warnings.
expect_clean_reading() {
	stock script >script.txt
	stock report --stdio >report.txt
	stock report --stdio --header >header.txt
	stock evlist -v >evlist.txt
	stock buildid-list >buildids.txt
}

export target recorder

# record_while_stopped CALLS ARG...: records CALLS calls while the worker is stopped, so that the
# ring buffers are not drained.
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
