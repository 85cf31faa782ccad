// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds up the time that the traced tasks spend off the CPU, by the stack that they had when they
 * were switched out.
 */
#include <perf-bpf.h>

PERF_BPF_DECLARE_TARGET();

struct {
	__uint(type, BPF_MAP_TYPE_STACK_TRACE);
	__uint(max_entries, 16384);
	__uint(key_size, sizeof(u32));
	__uint(value_size, 64 * sizeof(u64));
} stacks SEC(".maps");

struct place {
	u32 pid;
	char comm[16];
	int kernel_stack, user_stack;
};

struct total {
	u64 us, times;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__type(key, struct place);
	__type(value, struct total);
} off_cpu SEC(".maps");

struct departure {
	u64 time;
	struct place place;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__type(key, void *);
	__type(value, struct departure);
} away SEC(".maps");
PERF_BPF_HIDE(away);

/* At sched_switch, the current task is still prev, so the helpers describe the task that leaves. */
SEC("raw_tp/sched_switch")
int BPF_PROG(on_switch, bool preempt, void *prev, void *next)
{
	struct departure left = { bpf_ktime_get_ns() }, *back = bpf_map_lookup_elem(&away, &next);
	struct total none = {}, *total;

	/* Skip the idle task, whose PID is 0. */
	if (perf_bpf_is_target() && bpf_get_current_pid_tgid()) {
		left.place.pid = bpf_get_current_pid_tgid() >> 32;
		bpf_get_current_comm(left.place.comm, sizeof(left.place.comm));
		left.place.kernel_stack = bpf_get_stackid(ctx, &stacks, 0);
		left.place.user_stack = bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK);
		bpf_map_update_elem(&away, &prev, &left, BPF_ANY);
	}
	if (!back)
		return 0;
	bpf_map_update_elem(&off_cpu, &back->place, &none, BPF_NOEXIST);
	total = bpf_map_lookup_elem(&off_cpu, &back->place);
	if (total) {
		__sync_fetch_and_add(&total->us, (left.time - back->time) / 1000);
		__sync_fetch_and_add(&total->times, 1);
	}
	bpf_map_delete_elem(&away, &next);
	return 0;
}

/* Forgets a task that has exited, since a new task may reuse the address of its task_struct. */
SEC("raw_tp/sched_process_free")
int BPF_PROG(on_free, void *task)
{
	bpf_map_delete_elem(&away, &task);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
