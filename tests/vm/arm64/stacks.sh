# shellcheck shell=bash
# Stacks on arm64. At a function's entry its caller is only in the link register.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# stacks_of COMMAND...: each different stack that this "script" prints, on a line, after its count.
stacks_of() {
	"$@" -F ip,sym >script.txt
	awk 'NF { stack = stack " " $2; next } stack { print stack; stack = "" }' script.txt | sort | uniq -c
}

before_frame_pointers() {
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
	object seek.o seek=null_lseek "$SEEK_1_IN_7"
}
guest_frame_pointers() {
	record -g -o user.data -e hit.o "$CALLS" 70
	record -g -o kernel.data -e seek.o "$CALLS" 70
	cat /proc/kallsyms >kallsyms
	stacks_of stock script -i user.data >stock.txt
	stacks_of perf-bpf script -i user.data >ours.txt
}
check_frame_pointers() {
	expect_match '^ +10 +hit inner outer run_thread lead main ' stock.txt
	expect_match '^ +10 +hit inner outer run_thread lead main ' ours.txt
	# perf 7.3 would take this machine's, and not those in the cache.
	stacks_of stock script -i kernel.data --kallsyms kallsyms >stock.txt
	expect_match '^ +10 +null_lseek (vfs_llseek|ksys_lseek|__arm64_sys_lseek) .*invoke_syscall .*el0t_64_sync .*l+seek(64)? hit inner outer run_thread lead main ' stock.txt
}

before_dwarf() {
	object hit.o "$ON_HIT" "$HIT_1_IN_7"
}
guest_dwarf() {
	record --call-graph dwarf -e hit.o "$CALLS" 70
	stacks_of stock script --no-inline >stock.txt
	stacks_of perf-bpf script >ours.txt
}
check_dwarf() {
	expect_match '^ +10 +hit inner outer run_thread lead main .* _start$' stock.txt
	expect_match '^ +10 +hit inner outer run_thread lead main .* _start$' ours.txt
}
