# shellcheck shell=bash
# -e FILE.c: the headers, the compiler's command line, and perfconfig.
# shellcheck source=tests/record-lib.sh
. "$TOP/tests/record-lib.sh"

unset PERF_CONFIG

# A compiler that notes its arguments and signals, and hands over an object compiled before.
mock_clang() {
	object ready.o "$ON_HIT" "$HIT_1_IN_7"
	touch a.c
	cat >"$1" <<-'EOF'
		#!/bin/bash
		printf '%s\n' "$@" >arguments
		cat ready.o
		exec grep -E '^Sig(Blk|Ign)' /proc/self/status >signals
	EOF
	chmod +x "$1"
}

test_a_first_filter() {
	needs uprobes perf
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BTF"
	mkdir 'my filters, 1'
	# shellcheck disable=SC2016 # no shell may expand it
	local file='my filters, 1/$(touch x); a.c'
	c_source plain.c <<-EOF
		#ifdef __KERNEL__
		#error
		#endif
		_Static_assert(__NR_CPUS__ >= $(nproc) && LINUX_VERSION_CODE >> 16 == $(uname -r | cut -d. -f1), "");
		SEC("$ON_HIT") \\
		int BPF_KPROBE(hit, u64 n) {
			struct task_struct *task = (void *)bpf_get_current_task();
			return BPF_CORE_READ(task, tgid) == bpf_get_current_pid_tgid() >> 32 && n % EVERY == 0;
		}
	EOF
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' plain.c; } >"$file"
	# No header of the system's is needed, and no file beside the program.
	cp "$BUILD/perf-bpf" .
	expect_status 0 ./perf-bpf record --clang-opt '-nostdinc -DEVERY=7' -e "$file/nr=500/" "$CALLS" 700
	expect_samples perf_bpf_probe:hit 100
	[[ ! -e x && ! -e plain.o ]]
	expect_no_match warning err
}

test_only_the_kernels_own_types_are_relocated() {
	needs uprobes perf strace
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BTF"
	local traced=(expect_status 0 env ASAN_OPTIONS=detect_leaks=0 strace -f -e trace=openat -o opens perf-bpf check)
	c_source args.c <<<"SEC(\"$ON_HIT\") int BPF_KPROBE(hit, u64 n) { return n % 7 == 0; }"
	c_source task.c <<<"SEC(\"$ON_HIT\") int hit(void *ctx) { return bpf_get_current_task_btf()->tgid; }"
	record -e args.c "$CALLS" 700
	expect_samples perf_bpf_probe:hit 100
	"${traced[@]}" args.c
	expect_no_match /sys/kernel/btf/vmlinux opens
	"${traced[@]}" task.c
	expect_match /sys/kernel/btf/vmlinux opens
}

test_sources_with_their_own_includes() {
	needs uprobes perf slow
	printf '#include <%s>\n' linux/fcntl.h linux/bpf.h linux/ptrace.h stdint.h perf-bpf.h >./-uapi.c
	printf '#include "%s"\n' vmlinux.h bpf/bpf_helpers.h bpf/bpf_tracing.h >core.c
	{ licence && echo "SEC(\"$ON_HIT\") int hit(struct pt_regs *regs) { return $HIT_1_IN_7; }"; } |
		tee -a ./-uapi.c >>core.c
	record -e -uapi.c,core.c "$CALLS" 70
	expect_samples perf_bpf_probe:hit 10
	expect_samples perf_bpf_probe:hit_1 10
}

test_errors_are_the_compilers_own() {
	printf 'int f(void)\n{\n\treturn nonsense;\n}\n' >a.c
	expect_error '^perf-bpf: a.c: clang failed with status 1$' perf-bpf record -e a.c touch ran
	expect_match "^a.c:3:9: error: use of undeclared identifier 'nonsense'" err
	expect_error 'a.c: cannot run /no/clang: No such file' perf-bpf record --clang-path /no/clang -e a.c touch ran
	expect_error 'b.c: cannot read it: No such file' perf-bpf record -e b.c touch ran
	[[ ! -e ran && ! -e perf.data ]]
}

test_options_and_perfconfig() {
	needs uprobes perf
	mock_clang 'my cc'
	printf '%s\r\n' $'\xef\xbb\xbf# mine' '[report]' 'children' '[LLVM] ; old' ' clang-path = "./my cc" # here' \
		"clang-opt = -DONE \\" " '-DTWO=a b'" 'dump-obj = yes' >"$HOME/.perfconfig"
	# The workload outlasts the first look for signals, among which clang's exit must not be.
	record -e a.c sh -c "sleep 0.3 && '$CALLS' 70"
	PERF_CONFIG=/dev/null expect_samples perf_bpf_probe:hit 10
	expect_equal options "$(grep -E '^-D[A-Z]{3}(=|$)' arguments)" $'-DONE\n-DTWO=a b'
	cmp a.o ready.o
	expect_equal 'blocked or ignored' "$(grep -cE '^Sig(Blk|Ign):\s+0{7}[01][08]0{7}$' signals)" 2

	# shellcheck disable=SC2016 # no shell may expand it
	expect_status 0 perf-bpf check a.c --clang-opt '-DSIX=$HOME;*' --clang-opt '"-DTEN=a b"'
	# shellcheck disable=SC2016
	expect_equal options "$(grep -E '^-D[A-Z]{3}(=|$)' arguments)" $'-DSIX=$HOME;*\n-DTEN=a b'
	expect_error 'cannot run ./other' perf-bpf check --clang-path ./other a.c

	printf '[llvm]\n\ndump-obj = maybe\n' >broken
	PERF_CONFIG=broken expect_error 'broken: line 3: llvm.dump-obj takes true or false' perf-bpf check a.c
	rm arguments
	chown 65534 "$HOME/.perfconfig"
	expect_status 1 perf-bpf check a.c
	expect_match 'perfconfig belongs to another user' err
	[[ ! -e arguments ]]
}

test_the_cache() {
	needs uprobes slow
	[[ -e /sys/kernel/btf/vmlinux ]] || skip "this kernel has no BTF"
	mock_clang cc
	mkdir tmp elsewhere
	export TMPDIR=$PWD/tmp
	local check=(expect_status 0 perf-bpf check --clang-path ./cc a.c) before

	"${check[@]}"
	before=$(stat -c %i,%y "$HOME"/.cache/perf-bpf/*/vmlinux.h)
	"${check[@]}"
	expect_equal vmlinux.h "$(stat -c %i,%y "$HOME"/.cache/perf-bpf/*/vmlinux.h)" "$before"
	expect_match "^-isystem$HOME/.cache/perf-bpf/" arguments

	chown 65534 "$HOME/.cache/perf-bpf"
	"${check[@]}"
	expect_match "^-isystem$TMPDIR/perf-bpf-" arguments

	rm -r "$HOME/.cache"
	ln -s "$PWD/elsewhere" "$HOME/.cache"
	"${check[@]}"
	expect_match "^-isystem$TMPDIR/perf-bpf-" arguments

	rm "$HOME/.cache"
	chown 65534 "$HOME"
	"${check[@]}"
	[[ ! -e $HOME/.cache ]]
	expect_equal 'files left' "$(find tmp elsewhere -mindepth 1 | wc -l)" 0
}
