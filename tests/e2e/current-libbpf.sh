# shellcheck shell=bash
# Sources for a current libbpf work whichever one we were built with, and so do those for an old one.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

# libbpf_source FILE: from the source on stdin, with libbpf's includes and not ours.
libbpf_source() {
	needs uprobes perf
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BTF"
	{
		printf '#include <%s.h>\n' vmlinux bpf/bpf_{helpers,tracing,core_read}
		licence
		cat
	} >"$1"
}

# needs_kernel_name NAME: of a type or a function.
needs_kernel_name() {
	grep -qaP "\\x00$1\\x00" /sys/kernel/btf/vmlinux || skip "this kernel has no $1"
}

test_uprobes_with_six_arguments() {
	cc -O1 -x c -o six - <<-'EOF'
		__attribute__((noipa)) long six(long a, long b, long c, long d, long e, long f) { return a + f; }
		int main(void) { for (int i = 0; i < 70; i++) six(1, 2, 3, 4, 5, i); }
	EOF
	libbpf_source a.c <<-'EOF'
		SEC("uprobe/./six:six") int BPF_UPROBE(in, long a, long b, long c, long d, long e, u64 f) {
			return unlikely(f % 7 == 0) && likely(e == 5) && PT_REGS_PARM6(ctx) == f && PT_REGS_PARM6_CORE(ctx) == f;
		}
		SEC("uretprobe/./six:six") int BPF_URETPROBE(out, u64 sum) { return sum % 10 == 0; }
	EOF
	record --clang-opt '-Wall -Werror' -e a.c ./six
	expect_samples perf_bpf_probe:in 10
	expect_samples perf_bpf_probe:out 7
}

test_kfuncs_and_loops() {
	needs_kernel_name bpf_iter_num_new
	libbpf_source a.c <<-EOF
		extern void no_such_kfunc(void) __weak __ksym;
		extern const int no_such_variable __weak __ksym;
		int numbers[10] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 };
		SEC("$ON_HIT") int BPF_UPROBE(hit, u64 n) {
			u32 at;
			int i, *each, sum = 0, times = 0, total = 0;
			if (bpf_ksym_exists(no_such_kfunc) || bpf_ksym_exists(&no_such_variable) || !bpf_ksym_exists(bpf_iter_num_new))
				return 0;
			bpf_for(i, 2, 10) { if (i == 6) break; numbers[0] += i; }
			bpf_for(at, 0, 10) total += numbers[at] == 9;
			bpf_repeat(3) bpf_repeat(4) numbers[1]++;
			bpf_for_each(num, each, 10, 13) total += *each;
			sum = numbers[0], times = numbers[1] - 1, numbers[0] = 0, numbers[1] = 1;
			return sum == 14 && times == 12 && total == 34 && n % 7 == 0;
		}
		SEC("tp_btf/sched_process_exit") int cast(void *ctx) {
			return bpf_core_cast((void *)bpf_get_current_task(), struct task_struct)->pid == 1;
		}
	EOF
	record --clang-opt '-Wall -Werror' -e a.c "$CALLS" 70
	expect_samples perf_bpf_probe:hit 10
}

test_a_bit_field_is_written() {
	libbpf_source a.c <<-EOF
		SEC("$ON_HIT") int BPF_UPROBE(hit, u64 n) {
			struct bpf_insn insn = { .code = 1, .dst_reg = 9, .src_reg = 6, .off = -1 };
			BPF_CORE_WRITE_BITFIELD(&insn, dst_reg, n);
			if (insn.dst_reg != n % 16 || insn.src_reg != 6)
				return 0;
			BPF_CORE_WRITE_BITFIELD(&insn, src_reg, n + 1);
			return insn.code == 1 && insn.dst_reg == n % 16 && insn.src_reg == (n + 1) % 16 && insn.off == -1;
		}
	EOF
	record --clang-opt '-Wall -Werror' -e a.c "$CALLS" 70
	expect_samples perf_bpf_probe:hit 70
}

# What this kernel, or a uprobe, cannot run must still compile.
test_the_rest_compiles() {
	libbpf_source a.c <<-EOF
		#include <bpf/usdt.bpf.h>
		#define bpf_stream_vprintk(stream, format, values, size) (*(format) + (size) + (values)[1])
		struct tagged { int __kptr_untrusted *a, __percpu_kptr *b, __uptr *c, __kptr_ref *d; };
		struct { __uint(type, BPF_MAP_TYPE_BLOOM_FILTER); __uint(max_entries, 9); __type(value, int); __ulong(map_extra, 3); } bloom SEC(".maps");
		struct inner { int first; };
		struct outer { struct inner; int second; };
		_Static_assert(sizeof(struct outer) == 8, "a struct is embedded by its tag");
		static inline int unused(struct pt_regs *a __arg_ctx, int *b __arg_nonnull, int *c __arg_nullable,
					 int *d __arg_trusted, int *e __arg_untrusted, int *f __arg_arena) {
			return bpf_stream_printk(1, "%p %d", b, *c) + bpf_usdt_arg_size(a, 0);
		}
		extern bool LINUX_HAS_SYSCALL_WRAPPER __kconfig;
		SEC("kprobe") int BPF_KSYSCALL(mapped, long a, long b, long c, long d, long e, long offset) { return offset; }
		SEC("$ON_HIT") int hit(void *ctx) { return 1; }
	EOF
	expect_status 0 perf-bpf check --clang-opt '-Wall -Werror -Wno-unused-function' -e a.c --skip mapped
}

test_the_size_of_a_markers_argument() {
	libbpf_source a.c <<-EOF
		#include <bpf/usdt.bpf.h>
		int right;
		SEC("usdt/./marked:own:sizes") int BPF_USDT(sizes) {
			volatile u64 last = 2;
			return bpf_usdt_arg_size(ctx, 0) == 1 && bpf_usdt_arg_size(ctx, 1) == 4 &&
				bpf_usdt_arg_size(ctx, last) == 8 && bpf_usdt_arg_size(ctx, last + 1) == -ENOENT && ++right;
		}
	EOF
	cc -O1 -x c -o marked - <<-'EOF'
		#include <sys/sdt.h>
		int main(int argc, char **argv) { for (int i = 0; i < 5; i++) DTRACE_PROBE3(own, sizes, (char)i, i, argv); }
	EOF
	expect_status 0 perf-bpf stat -e a.c ./marked
	cat out err >both
	expect_match '^  right +5$' both
}

test_a_source_with_its_own_macros() {
	libbpf_source a.c <<-EOF
		#define BPF_UPROBE(name, ...) BPF_KPROBE(name, ##__VA_ARGS__)
		#define likely(x) (x)
		#define bpf_for(i, n) for (i = 0; i < (n); i++)
		SEC("$ON_HIT") int BPF_UPROBE(hit, u64 n) { u64 i, sum = 0; bpf_for(i, 4) sum += i; return likely(n % (sum + 1) == 0); }
	EOF
	sed -i '1i #define unlikely(x) (x)\n#define PT_REGS_PARM6(x) 0' a.c
	record -v -e a.c "$CALLS" 70
	expect_equal 'runs of clang' "$(grep -c 'running clang' err)" 1
	expect_no_match 'redefined' err
	expect_samples perf_bpf_probe:hit 10
}

test_a_source_that_clashes_in_other_ways() {
	# An older libbpf's headers are all that such a source has ever compiled with.
	libbpf_source a.c <<-EOF
		#warning shown once
		static u64 __leave(u64 n) { return n % 7 == 0; }
		SEC("$ON_HIT") int BPF_KPROBE(hit, u64 n) { return __leave(n); }
	EOF
	record -e a.c "$CALLS" 70
	expect_equal warnings "$(grep -c 'warning: shown once' err)" 1
	expect_no_match error err
	expect_samples perf_bpf_probe:hit 10
}

test_errors_are_shown_once_and_in_colour_on_a_terminal() {
	needs script
	libbpf_source a.c <<<"SEC(\"$ON_HIT\") int BPF_UPROBE(hit, u64 n) { return nonsense; }"
	expect_error 'a.c: clang failed' perf-bpf check a.c
	expect_equal errors "$(grep -c ' error: ' err)" 1
	expect_no_match $'\e' err
	TERM=xterm NO_COLOR='' expect_status 1 script -qec 'perf-bpf check a.c' /dev/null
	expect_match $'\e\\[[0-9;]*merror: ' out
}
