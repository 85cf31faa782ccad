# shellcheck shell=bash
# Gates on every kernel, the kinds that need ftrace, and the targets that take a whole machine.
# shellcheck source=tests/output-lib.sh
. "$TOP/tests/output-lib.sh"

# innermost EVENT: the first frame of its samples, each once.
innermost() {
	stock script -F event,ip,sym | awk -v RS= -v name="$1:" '$1 == name { print $3 }' | sort -u | xargs
}

before_trampolines() {
	uapi_object a.o <<-EOF
		#include <asm/unistd.h>
		SEC("fentry/null_lseek") int BPF_PROG(entry, void *file, __u64 offset) { return offset % 7 == 0 ? 2 : 0; }
		SEC("fexit/null_lseek") int BPF_PROG(leave, void *file, __u64 offset) { return offset == 5; }
		SEC("tp_btf/sys_enter") int BPF_PROG(typed, void *regs, long id) { return id == __NR_lseek; }
		SEC("raw_tp/sched_process_exec") int raw(void *ctx) { return 1; }
	EOF
}
guest_trampolines() {
	record -g -e a.o "$CALLS" 70
	record -o flat.data -e a.o "$CALLS" 70
	record -o filtered.data -e a.o --skip leave,typed,raw --filter 'offset > 60' "$CALLS" 70
}
check_trampolines() {
	expect_clean_reading
	expect_samples perf_bpf_probe:entry 10
	expect_samples perf_bpf_probe:typed 70
	expect_samples perf_bpf_probe:entry 1 filtered.data
	expect_match '^file=0x[0-9a-f]+ offset=5 orig=0 retval=0$' <(payloads perf_bpf_probe:leave)
	expect_match '^p=0x[0-9a-f]+ old_pid=[0-9]+ bprm=0x[0-9a-f]+$' <(payloads perf_bpf_probe:raw)
	expect_equal "innermost frames" "$(innermost perf_bpf_probe:entry) $(innermost perf_bpf_probe:leave)" \
		"null_lseek null_lseek"
	expect_match '^(bprm_execve|exec_binprm)' <(innermost perf_bpf_probe:raw)
	expect_match '^syscall_trace_enter|^trace_syscall_enter' <(innermost perf_bpf_probe:typed)
	expect_equal "stacks through the workload" "$(grep -c ' outer+0x' script.txt)" 81
	expect_equal addresses "$(stock script -i flat.data -F event,ip,sym | grep -c 'entry: .* null_lseek$')" 10
}

before_multi_probes() {
	uapi_object a.o <<-EOF
		SEC("kprobe.multi/null_lsee?") int BPF_KPROBE(entry, void *file, __u64 offset) { return offset % 7 == 0; }
		SEC("kretprobe.multi/null_lsee?") int leave(void *ctx) { return 1; }
		SEC("uprobe.multi/$CALLS:hi?") int BPF_KPROBE(user, __u64 number) { return number % 7 == 0; }
	EOF
}
guest_multi_probes() {
	record -g -e a.o --skip-missing "$CALLS" 70
	if grep -qw register_fprobe /proc/kallsyms; then
		expect_no_match 'left out' err
	else
		expect_match 'entry is left out: .*(CONFIG_FPROBE is off|they need Linux 5.18)' err
		touch no-fprobe
	fi
}
check_multi_probes() {
	expect_samples perf_bpf_probe:user 10
	expect_equal "innermost frames" "$(innermost perf_bpf_probe:user)" hit
	[[ ! -e no-fprobe ]] || return 0
	expect_samples perf_bpf_probe:entry 10
	expect_samples perf_bpf_probe:leave 70
	expect_equal "innermost frames" "$(innermost perf_bpf_probe:entry) $(innermost perf_bpf_probe:leave)" \
		"null_lseek null_lseek"
}

before_tracepoints() {
	uapi_object a.o <<-EOF
		struct { __uint(type, BPF_MAP_TYPE_PROG_ARRAY); __uint(max_entries, 1); __type(key, int); __type(value, int); } next SEC(".maps");
		struct { __uint(type, BPF_MAP_TYPE_RINGBUF); __uint(max_entries, 1 << 16); } ring SEC(".maps");
		SEC("$TRACEPOINT") int first(void *ctx) { bpf_tail_call(ctx, &next, 0); return 0; }
		SEC("!$TRACEPOINT") int second(__u64 *ctx) { return ctx[2] % 7 == 0; }
		SEC("sched:sched_process_exec") int exec(void *ctx) {
			long sent = 1, *reserved = bpf_ringbuf_reserve(&ring, sizeof(long), 0);
			if (reserved) {
				*reserved = 2;
				bpf_ringbuf_submit(reserved, 0);
			}
			bpf_ringbuf_output(&ring, &sent, sizeof(sent), 0);
			return 1;
		}
	EOF
}
guest_tracepoints() {
	record -g -e a.o/map:next.value=second/ --target-only -e "$TRACEPOINT/name=plain/" "$CALLS" -k 1 70
	expect_no_match warning err
}
check_tracepoints() {
	expect_samples "$TRACEPOINT" 20
	expect_samples plain 140
	expect_samples bpf_output:ring 2
	expect_equal "innermost frames" "$(innermost "$TRACEPOINT")" "$(innermost plain)"
	expect_match "^filename=$CALLS pid=" <(payloads sched:sched_process_exec)
	# The verifiers of 5.10 and 6.1 take no stamp on a reserved record.
	[[ $SERIES == @(5.10|6.1) ]] ||
		expect_equal senders "$(stock script -G -F comm,event | grep -cE '^ *calls +bpf_output:ring')" 2
}

before_cgroups_and_users() {
	uapi_object a.o "-I$TOP/include" <<-EOF
		#include <perf-bpf.h>
		PERF_BPF_DECLARE_TARGET();
		long asked;
		SEC("$TRACEPOINT") int all(void *ctx) { asked += perf_bpf_is_target(); return 1; }
		SEC("seek=null_lseek") int seek(void *ctx) { return 1; }
	EOF
}
guest_cgroups_and_users() {
	echo +pids >/sys/fs/cgroup/cgroup.subtree_control
	mkdir /sys/fs/cgroup/chosen
	# The workload runs outside the cgroup, in it, and in one that is made below it meanwhile.
	# shellcheck disable=SC2016
	record --maps -G chosen -e a.o sh -c '"$0" 100; cd /sys/fs/cgroup/chosen; echo $$ >cgroup.procs
		"$0" 7; mkdir below; echo $$ >below/cgroup.procs; "$0" 20' "$CALLS"
	expect_match '^ *asked +27$' out
	expect_error 'there is no cgroup other' perf-bpf record -G other -e a.o true

	chmod 777 .
	setpriv --reuid 4321 "$CALLS" -w go 7 &
	eventually 60 test -e go
	# shellcheck disable=SC2016
	record -o user.data -u 4321 -e a.o sh -c '"$0" 100; rm go; sleep 600' "$CALLS"
	expect_error 'the user 4321 has no process' perf-bpf record -u 4321 -e a.o true
}
check_cgroups_and_users() {
	expect_samples "$TRACEPOINT" 27
	expect_samples perf_bpf_probe:seek 27
	expect_samples "$TRACEPOINT" 7 user.data
	expect_samples perf_bpf_probe:seek 7 user.data
}
