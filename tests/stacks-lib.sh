# shellcheck shell=bash
# What the tests of whole stacks share, on every architecture.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

readonly FRAMED=$WORKLOADS/stacks BARE=$WORKLOADS/stacks-bare IN_LEAF=syscalls:sys_enter_getpriority
export FRAMED BARE IN_LEAF

# user_stacks SCRIPT_COMMAND...: each sample's user frames on a line, from the innermost out. The
# names in libc depend on its debug file, so each run of its frames is "libc".
user_stacks() {
	"$@" -F ip,sym,dso >script.txt
	awk '!NF { if (stack) print substr(stack, 2); stack = last = ""; next }
		$2 != "[truncated]" && ($1 ~ /^ffff............$/ || /kallsyms|vmlinux/) { next }
		{ name = /libc\.so/ ? "libc" : /\[vdso\]/ ? "vdso" : /perf-[0-9]+\.map/ ? "jit" : $2 }
		name != last || name !~ /^(libc|vdso)$/ { stack = stack " " name }
		{ last = name }' script.txt
}

# expect_stacks STACK...: stock perf and our reader both show these, in this order. Frame pointers
# lead no further than libc's caller of main, so with $UP_TO_MAIN nothing after main counts.
# $OURS_ONLY is for what perf can unwind only on the architecture that it was recorded on.
expect_stacks() {
	local wanted ending=${UP_TO_MAIN:+s/ main .*/ main/}
	wanted=$(printf '%s\n' "$@")
	[[ ${OURS_ONLY:-} ]] ||
		expect_equal "perf's stacks" "$(user_stacks stock script --no-inline --max-stack 2000 | sed "$ending")" "$wanted"
	expect_equal 'our stacks' "$(user_stacks perf-bpf script --no-inline 2>reader.err | sed "$ending")" "$wanted"
}

# repeat COUNT WORD
repeat() {
	seq "$1" | sed "s/.*/$2/" | xargs
}

record_every_way() {
	record -m 2M --call-graph unwind -e "$IN_LEAF,syscalls:sys_enter_clock_gettime" \
		"$BARE" plain signal vdso jit thread fork big=20000 depth=200 "exec=$FRAMED" other
	expect_no_match ' cut ' err
}

# In arm64's signal frame the vDSO has the trampoline, and on x86-64 libc has.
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

# Programs that keep nothing on the returns of inner(), of the function that jumps to it, and more.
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

# The direct caller of a function that is probed at its entry comes once, in a recursion too.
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
