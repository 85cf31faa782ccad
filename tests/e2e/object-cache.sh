# shellcheck shell=bash
# The cache of compiled objects never serves a stale one.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

unset PERF_CONFIG CPATH C_INCLUDE_PATH

# The source has no need of vmlinux.h, which is slow to compile.
write_source() {
	needs uprobes
	mkdir -p src first second
	echo '#define VALUE 1' >second/value.h
	cat >src/a.c <<-EOF
		#include <linux/types.h>
		#include <perf-bpf.h>
		#include "value.h"
		$(licence)
		int value = VALUE;
		SEC("$ON_HIT") int hit(void *ctx) { return value; }
	EOF
}

value_is() {
	expect_status 0 perf-bpf check -v src/a.c "${@:2}"
	expect_match "global value: int = $1\$" out
}

# compiled VALUE ARG...: clang has to run, and soon no more. What has just changed is not kept.
compiled() {
	value_is "$@"
	expect_no_match 'in the cache' err
	eventually 60 is_cached "$@"
}

is_cached() {
	value_is "$@" && grep -q 'in the cache' err && ! grep -q running err
}

never_cached() {
	value_is "$@"
	value_is "$@"
	expect_no_match 'in the cache' err
}

test_each_input_makes_a_new_object() {
	write_source
	local folders=(--clang-opt '-I first -Isecond')
	compiled 1 "${folders[@]}"
	touch -r second/value.h stamp
	echo '#define VALUE 2' >second/value.h
	touch -r stamp second/value.h
	compiled 2 "${folders[@]}"
	echo '#define VALUE 3' >first/value.h
	compiled 3 "${folders[@]}"
	printf '#ifndef VALUE\n#define VALUE 4\n#endif\n' >src/value.h
	compiled 4 "${folders[@]}"
	compiled 5 "${folders[@]}" --clang-opt -DVALUE=5
	sed -i 's/= VALUE/= 2 + VALUE/' src/a.c
	compiled 6 "${folders[@]}"
}

test_another_compiler_or_kernel_makes_a_new_object() {
	write_source
	needs unshare
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BTF"
	cc -x c - -o clang-test <<<'#include <unistd.h>
		int main(int argc, char **argv) { return execvp(argv[0] = "clang", argv); }'
	local options=(--clang-opt -Isecond --clang-path ./clang-test)
	compiled 1 "${options[@]}"
	echo >>clang-test
	compiled 1 "${options[@]}"
	# shellcheck disable=SC2016
	expect_status 0 unshare -m sh -c 'mount --bind /dev/null /sys/kernel/btf/vmlinux && exec "$@"' sh \
		perf-bpf check -v src/a.c "${options[@]}"
	expect_no_match 'in the cache' err
}

test_what_cannot_be_told_is_not_kept() {
	write_source
	never_cached 1 --clang-opt '-Isecond -include first/../second/value.h'
	CPATH=second never_cached 1
	printf '#!/bin/sh\nexec clang "$@"\n' >clang-wrapper
	chmod +x clang-wrapper
	never_cached 1 --clang-opt -Isecond --clang-path ./clang-wrapper
	printf '#if __has_include("more.h")\n#endif\n' >>src/a.c
	never_cached 1 --clang-opt -Isecond
}

test_warnings_come_again_and_a_bad_entry_is_not_used() {
	write_source
	local entry options=(--clang-opt '-Isecond')
	echo '#warning mind the gap' >>src/a.c
	compiled 1 "${options[@]}"
	expect_match 'warning: mind the gap' err
	entry=$(echo "$HOME"/.cache/perf-bpf/*/objects/??)
	chown 65534 "$entry"
	compiled 1 "${options[@]}"
	printf X | dd of="$entry" bs=1 seek=$(($(stat -c %s "$entry") - 999)) conv=notrunc status=none
	compiled 1 "${options[@]}"
}

test_a_precompiled_header_gives_the_same_program() {
	needs uprobes
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BTF"
	local step
	for step in 7 10; do
		c_source a.c <<-EOF
			SEC("$ON_HIT") int BPF_UPROBE(hit, long number) {
				struct task_struct *task = (void *)bpf_get_current_task();
				return number % ${step}UL == 0 && BPF_CORE_READ(task, pid) == (int)bpf_get_current_pid_tgid();
			}
		EOF
		record -v -e a.c "$CALLS" 70
		expect_samples perf_bpf_probe:hit $((70 / step))
	done
	grep running err | tail -n 1 >last-command
	expect_match ' -include-pch ' last-command
}
