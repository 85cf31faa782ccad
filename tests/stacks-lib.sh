# shellcheck shell=bash
# Helpers for the tests of complete stacks, on every architecture.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly FRAMED=$WORKLOADS/stacks BARE=$WORKLOADS/stacks-bare IN_LEAF=syscalls:sys_enter_getpriority
export FRAMED BARE IN_LEAF

# user_stacks SCRIPT_COMMAND...: prints each sample's user frames on one line, innermost first.
# Names in libc depend on its debug file, so consecutive libc frames are shown as one "libc".
user_stacks() {
	"$@" -F ip,sym,dso >script.txt
	awk '!NF { if (stack) print substr(stack, 2); stack = last = ""; next }
		$2 != "[truncated]" && ($1 ~ /^ffff............$/ || /kallsyms|vmlinux/) { next }
		{ name = /libc\.so/ ? "libc" : /\[vdso\]/ ? "vdso" : /perf-[0-9]+\.map/ ? "jit" : $2 }
		name != last || name !~ /^(libc|vdso)$/ { stack = stack " " name }
		{ last = name }' script.txt
}

# expect_stacks STACK...: stock perf and perf-bpf must both show these stacks, in this order.
# Set $UP_TO_MAIN to ignore the frames after main: frame pointers end at its caller in libc.
# Set $OURS_ONLY to skip stock perf, if it can unwind the recording only on the recorded
# architecture.
expect_stacks() {
	local wanted ending=${UP_TO_MAIN:+s/ main .*/ main/}
	wanted=$(printf '%s\n' "$@")
	[[ ${OURS_ONLY:-} ]] ||
		expect_equal "perf's stacks" "$(user_stacks stock script --no-inline --max-stack 2000 | sed "$ending")" "$wanted"
	expect_equal 'our stacks' "$(user_stacks perf-bpf script --no-inline 2>reader.err | sed "$ending")" "$wanted"
}

# repeat COUNT WORD: prints WORD COUNT times on one line.
repeat() {
	seq "$1" | sed "s/.*/$2/" | xargs
}

record_every_way() {
	record -m 2M --call-graph unwind -e "$IN_LEAF,syscalls:sys_enter_clock_gettime" \
		"$BARE" plain signal vdso jit thread fork big=20000 depth=200 "exec=$FRAMED" other
	expect_no_match ' cut ' err
}

# The signal trampoline is in the vDSO on arm64, and in libc on x86-64.
expect_every_way() {
	local trampoline=
	[[ $MACHINE != aarch64 ]] || trampoline=' vdso'
	expect_stacks \
		'libc leaf inner outer main libc _start' \
		"libc leaf handler$trampoline libc by_signal main libc _start" \
		'vdso libc by_vdso main libc _start' \
		'libc leaf jit by_jit main libc _start' \
		'libc leaf inner outer in_thread libc' \
		'libc leaf inner outer by_fork main libc _start' \
		'libc leaf big main libc _start' \
		"libc leaf $(repeat 200 recurse) main libc _start" \
		'libc leaf inner other main libc _start'
	expect_no_match ' cut ' reader.err
}

# returns_object PROGRAM OBJECT: compiles return probes that keep no hits, on inner(), on the
# function that jumps to it, and on others. A probe on leaf() keeps every hit.
returns_object() {
	local name programs=()
	for name in outer inner jumper by_jump recurse; do
		programs+=("exec=$1;$name=$name%return" 0)
	done
	object "$2" "${programs[@]}" "exec=$1;leaf=leaf" 1
}

# record_returns PROGRAM OBJECT MODE
record_returns() {
	record -m 2M --call-graph "$3" -e "$2" "$1" plain other jump depth=3 fork
	expect_no_match ' cut ' err
}

expect_returns() {
	local UP_TO_MAIN=1
	expect_stacks 'leaf inner outer main' 'leaf inner other main' 'leaf inner by_jump main' \
		'leaf recurse recurse recurse main' 'leaf inner outer by_fork main'
}

# entries_object OBJECT: compiles probes at function entries. The direct caller of such a function
# must appear exactly once in the stack, even in a recursion.
entries_object() {
	object "$1" "exec=$FRAMED;leaf=leaf" 1 "exec=$FRAMED;recurse=recurse" 'PT_REGS_PARM1(regs) == 1' \
		"exec=$FRAMED;frameless=frameless" 1
}

record_entries() {
	record -g -e "$1" "$FRAMED" depth=30 jump
}

expect_direct_callers() {
	local UP_TO_MAIN=1
	expect_stacks "$(repeat 30 recurse) main" "leaf $(repeat 30 recurse) main" \
		'leaf inner by_jump main' 'frameless by_jump main'
}
