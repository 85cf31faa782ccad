# shellcheck shell=bash disable=SC2016
# USDT markers. Their programs run in every process, so each test probes a file of its own.
# shellcheck source=tests/usdt-lib.sh
. "$TOP/tests/usdt-lib.sh"

# all_operands HEADER COMPILER FLAG...
all_operands() {
	needs uprobes perf
	"${@:2}" -w -o markers "$POINTS/markers.c"
	markers_object "$1"
	record -e a.o sh -c './markers; exit $?'
	expect_no_match warning err
	expect_all_markers
	expect_equal events "$(stock evlist | grep -c ^sdt_)" 7
}

test_gcc_with_libbpfs_header() {
	all_operands bpf/usdt.bpf.h gcc -O2
}

test_gcc_at_a_fixed_address() {
	all_operands perf-bpf.h gcc -O2 -fno-pie -no-pie
}

test_gcc_without_optimising() {
	all_operands perf-bpf.h gcc -O0
}

test_clang() {
	all_operands perf-bpf.h clang -O2
}

test_intel_syntax() {
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
	all_operands perf-bpf.h gcc -O2 -masm=intel
}

test_odd_operands_fail_only_themselves() {
	needs uprobes perf
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
	cc -xc -o odd - <<-'EOF'
		#include <sys/sdt.h>
		int main(void) {
			__asm__ volatile("mov $0xfe05, %%eax\n"
				STAP_PROBE_ASM(odd, forms, 8f@%%xmm0 -1@%%ah 1@%%al 8@lost(%%rip)) ::: "rax");
		}
	EOF
	c_source a.c <<-'EOF'
		SEC("usdt/./odd:odd:forms") int BPF_USDT(forms, long real, long high, long low) {
			long value = 1;
			return !real && high == -2 && low == 5 && bpf_usdt_arg(ctx, 3, &value) && !value;
		}
	EOF
	record -e a.c ./odd
	read_fields
	expect_marker odd:forms 'arg1=0x0 arg2=-2 arg3=5 arg4=0' 1
	expect_match 'warning: arg1 of odd:forms is 0 .* 8f@%xmm0 is in a floating-point register' err
	expect_match 'warning: arg4 of odd:forms is 0 .* names a symbol that the file does not have' err
}

# An indexed operand makes the gate send the samples, with all the other fields too.
test_samples_from_the_gate() {
	needs uprobes perf
	[[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
	build_wide
	object a.o 'usdt.s/./wide:wide:*' 1
	record -g -e a.o ./wide
	expect_clean_reading
	expect_equal stacks "$(grep -A2 sdt_wide:all script.txt | grep -c ' main+')" 30
	expect_wide
	c_source b.c <<-'EOF'
		SEC("usdt/./wide:wide:all")
		int BPF_USDT(twelve, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l) { return l; }
	EOF
	record -e b.c --filter 'arg2 == 30' ./wide
	expect_samples sdt_wide:all 10
	expect_status 0 perf-bpf stat -e b.c ./wide
	cat out err >all
	expect_match '^ +20 +sdt_wide:all' all
	# Only a program under the GPL may have a gate that reads memory.
	echo '__attribute__((section("usdt/./wide:wide:all"))) int keep(void *ctx) { return 1; }
		char licence[] __attribute__((section("license"))) = "Proprietary";' | compile_bpf c.o
	record -e c.o ./wide
	expect_samples sdt_wide:all 30
	expect_match 'warning: sdt_wide:all: the fields of indexed and thread-local operands are 0' err
}

test_globs_and_other_tasks() {
	needs uprobes perf
	cc -O0 -o markers "$POINTS/markers.c"
	c_source a.c <<-'EOF'
		u64 hits, args;
		SEC("usdt/./markers:s*:[gt]*") int any(void *ctx) { hits++; args += bpf_usdt_arg_cnt(ctx); return 1; }
	EOF
	(eventually 60 test -e started && ./markers && touch finished) &
	record --maps -e a.c sh -c './markers; touch started; until test -e finished; do sleep 0.02; done'
	expect_samples sdt_shop:globals 10
	expect_samples sdt_shop:guarded 10
	expect_samples sdt_shop:twice 30
	expect_match 'sdt_shop:twice: 30 samples kept, 0 lost, 60 hits machine-wide' err
	cat out err >all
	expect_match '^ +hits +100$' all
	expect_match '^ +args +120$' all
	expect_no_match __bpf_usdt all

	rm started finished
	(eventually 60 test -e started && ./markers && touch finished) &
	record --maps -e a.c --target-only sh -c './markers; touch started; until test -e finished; do sleep 0.02; done'
	cat out err >all
	expect_match '^ +hits +50$' all
}

# From libbpf 1.6 on, bpf_usdt_arg_size() reads libbpf's own map in this way.
test_inline_readers_of_libbpfs_map() {
	needs uprobes perf
	cc -O2 -o markers "$POINTS/markers.c"
	uapi_object a.o <<-'EOF'
		#include <bpf/usdt.bpf.h>
		static __always_inline int second_size(struct pt_regs *ctx) {
			int id = __bpf_usdt_spec_id(ctx);
			struct __bpf_usdt_spec *spec = bpf_map_lookup_elem(&__bpf_usdt_specs, &id);
			return spec && spec->arg_cnt > 1 ? (64 - spec->args[1].arg_bitshift) / 8 : -1;
		}
		SEC("usdt/./markers:shop:widths") int a(void *ctx) { return second_size(ctx) == 2; }
		SEC("usdt/./markers:shop:[il]*") int b(void *ctx) { return second_size(ctx) == 4; }
	EOF
	record -e a.o ./markers
	expect_samples sdt_shop:widths 10
	expect_samples sdt_shop:local 10
	expect_samples sdt_shop:indexed 0
}

test_semaphores_with_other_linkers() {
	needs uprobes perf ld.lld mold
	local linker
	object a.o usdt/./markers:shop:guarded 1
	for linker in lld mold; do
		cc -O2 "-fuse-ld=$linker" -Wl,-z,separate-loadable-segments -o markers "$POINTS/markers.c"
		record -e a.o ./markers
		expect_samples sdt_shop:guarded 10
		expect_no_match warning err

		cc -O2 "-fuse-ld=$linker" -Dmain=pass -o markers "$POINTS/markers.c" -xc - <<-'EOF'
			#undef main
			#include <fcntl.h>
			#include <unistd.h>
			int pass(void);
			int main(void) { for (creat("ready", 0600); unlink("go"); usleep(10000)) {} return pass(); }
		EOF
		rm -f ready
		./markers &
		target=$!
		eventually 60 test -e ready
		start_record -e a.o -p "$target"
		touch go
		expect_exit "$recorder" 0
		expect_samples sdt_shop:guarded 10
		expect_match 'will not fire in processes that load .* from now on: .* its semaphore twice' err
	done
}

test_the_markers_of_libstdcxx() {
	needs uprobes perf g++
	cp "$(g++ -print-file-name=libstdc++.so.6)" .
	echo 'int main() { for (int i = 0; i < 25; i++) try { throw i; } catch (int) {} }' |
		g++ -xc++ -o throws "-Wl,-rpath,$PWD" -
	c_source a.c <<-'EOF'
		SEC("usdt/./libstdc++.so.6:libstdcxx:throw") int BPF_USDT(thrown, int *what) {
			u32 number = 1;
			bpf_probe_read_user(&number, sizeof(number), what);
			return number % 5 == 0;
		}
		SEC("usdt/./libstdc++.so.6:*:catch") int caught(void *ctx) { return 1; }
	EOF
	record -e a.c ./throws
	expect_samples sdt_libstdcxx:throw 5
	expect_samples sdt_libstdcxx:catch 25
}

test_linking_keeps_the_rest_of_the_object() {
	needs uprobes perf
	cc -O2 -o markers "$POINTS/markers.c"
	c_source a.c <<-'EOF'
		struct sale { long amount; };
		struct { __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY); __type(key, int); __type(value, int); } sales SEC(".maps");
		struct { u32 type, key_size, value_size, max_entries; } old SEC("maps") = { BPF_MAP_TYPE_ARRAY, 4, 8, 1 };
		const volatile long least = 1000;
		SEC("usdt/./markers:shop:twice") int BPF_USDT(sold, long amount) {
			struct sale sale = { amount };
			u32 zero = 0;
			if (amount >= least && bpf_map_lookup_elem(&old, &zero))
				bpf_perf_event_output(ctx, &sales, BPF_F_CURRENT_CPU, &sale, sizeof(sale));
			return 0;
		}
	EOF
	record -e a.c --set least=100 --payload auto ./markers
	expect_equal sales "$(stock script | grep -c amount=200)" 10
}
