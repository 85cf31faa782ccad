# shellcheck shell=bash disable=SC2016
# Uprobes that the kernel would refuse, or that would harm their target.
# shellcheck source=tests/points-lib.sh
. "$TOP/tests/points-lib.sh"

build_insns() {
	needs uprobes perf
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
	cc -O1 -g -o insns "$POINTS/insns.S" "$POINTS/insns-main.c"
}

test_probes_move_past_awkward_instructions() {
	build_insns
	filter a.o 'exec=./insns;' 'lock=moved_lock %di' 1 'segment=moved_segment %di' 'a < 10' \
		'refused=moved_avx_refused %di' 'a < 20' 'jump=moved_avx_jump' 1 'ret=moved_avx_return' 1 \
		'all=moved_*%return' 1 'xadd=stuck_xadd%return' 1
	record -e a.o ./insns
	expect_equal "wrong results" "$(<out)" ''
	expect_counts lock 100 segment 10 refused 20 jump 100 ret 100 all__return 500 xadd__return 100
	expect_equal notices "$(grep -c '^perf-bpf: ' err)" 2
	expect_match 'probe at moved_lock runs after that instruction has changed memory' err
	expect_match 'probe at moved_avx_return runs after .* or a register' err
	refused 'exec=./insns;p=moved_avx_jump %ax' 'may be overwritten by an instruction that cannot be probed'
}

test_a_glob_leaves_out_what_cannot_move() {
	build_insns
	local name
	filter a.o 'exec=./insns;' 'p=[mhs][oat][vru]*_*' 1
	record -e a.o ./insns
	expect_equal "wrong results" "$(<out)" ''
	expect_counts p 500
	for name in stuck_{xadd,before_loop,before_far_entry} harms_{avx,xchg,pushf,rep,syscall}; do
		expect_match "warning: .* leaves out .*\b$name\b.*: th" err
	done
}

test_one_such_site_is_an_error_before_the_run() {
	build_insns
	refused 'force=yes;exec=./insns;p=stuck_xadd' 'cannot probe stuck_xadd: .* lock prefix'
	refused uprobe.multi/./insns:harms_avx 'cannot probe harms_avx: .* for a jump'
	expect_match 'hint: .*force=yes' err
	expect_error 'cannot probe harms_avx' perf-bpf check bad.o
	filter a.o '' 'force=yes;exec=./insns;p=harms_rep' 1
	record -e a.o ./insns
	expect_counts p 700
}

test_string_functions_of_the_c_library() {
	needs uprobes perf
	cc -O2 -fno-builtin -pthread -xc -o strings - <<-'EOF'
		#include <pthread.h>
		#include <string.h>
		int main(void) {
			static char text[64];
			pthread_spinlock_t lock;
			int wrong = pthread_spin_init(&lock, 0);
			for (int i = 0; i < 100; i++) {
				memset(text, 'q', 61);
				wrong |= strchr(text, 'q') != text || strcmp(text, text + 1) <= 0;
				wrong |= pthread_spin_lock(&lock) || pthread_spin_unlock(&lock);
			}
			return wrong;
		}
	EOF
	object a.o 'exec=libc.so.6;set=memset' 'PT_REGS_PARM3(regs) == 61' \
		'exec=libc.so.6;chr=strchr' "PT_REGS_PARM2(regs) == 'q'" \
		'exec=libc.so.6;cmp=strcmp' 'PT_REGS_PARM2(regs) == PT_REGS_PARM1(regs) + 1' \
		'exec=libc.so.6;spin=pthread_spin_lock' 1
	record -e a.o ./strings
	expect_counts set 100 chr 100 cmp 100 spin 100
}

test_return_probes_that_would_harm() {
	needs uprobes perf
	local name
	cc -O0 -xc -o jumps - <<-'EOF'
		#include <setjmp.h>
		#include <stdio.h>
		jmp_buf place;
		int main(int argc, char **argv) {
			if (!setjmp(place))
				longjmp(place, 1);
			return printf("argc=%d\n", argc) < 0;
		}
	EOF
	refused 'exec=libc.so.6;p=*setjmp%return' 'cannot probe .*setjmp.*: it returns twice'
	object a.o 'exec=./jumps;own=[m_][as][it]*%return' 1
	record -e a.o ./jumps
	expect_equal output "$(<out)" argc=1
	expect_match 'leaves out _start: it is not entered by a call' err
	expect_counts own__return 1
	for name in getcontext swapcontext; do
		refused "uretprobe/libc.so.6:$name" "cannot probe _*$name: it returns"
	done
	object a.o uretprobe/libc.so.6:dlsym 1 'uretprobe/libc.so.6:dl[sc][yl]*' 1
	expect_status 0 perf-bpf check a.o
	expect_match 'warning: dlsym: it finds its caller' err
	expect_match 'leaves out dlsym' err
	expect_no_match 'switches stacks' err
}

test_unwinding_tables_show_what_is_not_called() {
	build_insns
	cc -shared -nostdlib -x assembler -o libodd.so - <<-'EOF'
		.type pushed, @function
		pushed: .cfi_startproc; .cfi_adjust_cfa_offset 16; add $16, %rsp; ret; .cfi_endproc
	EOF
	refused uretprobe/./libodd.so:pushed 'cannot probe pushed: it is not entered by a call'
}

test_a_file_that_switches_stacks_gets_a_warning() {
	needs uprobes
	echo '#include <ucontext.h>
		ucontext_t a, b; int main(void) { return swapcontext(&a, &b); }' | cc -xc -o fibers -
	object a.o uretprobe/./fibers:main 1
	expect_status 0 perf-bpf check a.o
	expect_match 'warning: .*/fibers switches stacks with swapcontext' err
}

test_a_32_bit_program_gets_a_warning() {
	build_insns
	printf '.globl _start; .type _start, @function; _start: inc %%eax; ret\n' | as --32 -o small.o
	ld -m elf_i386 -o small small.o
	object a.o uprobe/./small:_start 1
	expect_status 0 perf-bpf check a.o
	expect_match 'warning: .*/small is 32-bit code, whose arguments are not where BPF_KPROBE' err
}

# Deep calls make the stack grow, and each time a function starts again.
test_go_counts_each_call_once() {
	needs uprobes perf go
	cat >deep.go <<-'EOF'
		package main
		//go:noinline
		func (t *tree) down(depth int, _ int) int {
			var room [64]int
			if room[depth%64] = depth; depth == 0 { return 0 }
			return t.down(depth-1, 0) + room[1]
		}
		type tree struct{}
		func main() { println(new(tree).down(999, 0)) }
	EOF
	GOCACHE=$BUILD/go-cache go build -o deep deep.go
	filter a.o 'exec=./deep;' 'p=main.(*tree).down $params' 1
	record -e a.o ./deep
	expect_no_match 'that loop' err
	expect_counts p 1000
	expect_fields p 't=0x[0-9a-f]+ depth=999( [a-z0-9_]+=[0-9]+)?' 1
	object a.o 'exec=./deep;p=runtime.e[tx]*' 1
	expect_status 0 perf-bpf check a.o
	# It is past the end of the code or, from a later Go, an int3.
	expect_match 'leaves out runtime.etext: the (file holds no code there|kernel probes no instruction that traps)' err
}

test_writable_code_is_refused() {
	needs uprobes
	echo 'void _start(void) {}' | cc -nostdlib -static -Wl,-N -xc -o writable - 2>/dev/null
	refused uprobe/./writable:_start 'cannot probe _start: the kernel plants no probe in writable code'
}
