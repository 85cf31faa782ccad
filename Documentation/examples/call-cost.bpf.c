// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measures what a call of malloc() costs, by reading two counters at its entry and at its return.
 * The command line chooses them: "spent" could be cycles, and "done" instructions.
 */
#include <perf-bpf.h>

struct counter {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, sizeof(u32));
	__uint(value_size, sizeof(u32));
};
struct counter spent SEC(".maps"), done SEC(".maps");

struct reading {
	u64 spent, done, switches;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__type(key, u64);
	__type(value, struct reading);
} at_entry SEC(".maps");
PERF_BPF_HIDE(at_entry);

struct {
	u64 calls, skipped, spent, done;
	u64 spent_a_call, done_per_100_spent;
} cost;

struct task_struct___switches {
	unsigned long nvcsw, nivcsw;
} __attribute__((preserve_access_index));

/* Returns false if a counter cannot be read, or if the thread was switched out meanwhile. */
static __always_inline bool take(struct reading *reading)
{
	struct task_struct___switches *task = (void *)bpf_get_current_task();
	struct bpf_perf_event_value a, b;

	reading->switches = BPF_CORE_READ(task, nvcsw) + BPF_CORE_READ(task, nivcsw);
	if (bpf_perf_event_read_value(&spent, BPF_F_CURRENT_CPU, &a, sizeof(a)) ||
	    bpf_perf_event_read_value(&done, BPF_F_CURRENT_CPU, &b, sizeof(b)))
		return false;
	reading->spent = a.counter;
	reading->done = b.counter;
	return reading->switches == BPF_CORE_READ(task, nvcsw) + BPF_CORE_READ(task, nivcsw);
}

SEC("uprobe/libc.so.6:malloc")
int enter(struct pt_regs *ctx)
{
	u64 thread = bpf_get_current_pid_tgid();
	struct reading now;

	if (take(&now))
		bpf_map_update_elem(&at_entry, &thread, &now, BPF_ANY);
	return 1;
}

SEC("uretprobe/libc.so.6:malloc")
int leave(struct pt_regs *ctx)
{
	u64 thread = bpf_get_current_pid_tgid();
	struct reading now, *then = bpf_map_lookup_elem(&at_entry, &thread);

	/* The counters are per CPU, so skip a call during which the thread was switched out. */
	if (then && take(&now) && now.switches == then->switches) {
		__sync_fetch_and_add(&cost.calls, 1);
		__sync_fetch_and_add(&cost.spent, now.spent - then->spent);
		__sync_fetch_and_add(&cost.done, now.done - then->done);
		cost.spent_a_call = cost.spent / cost.calls;
		cost.done_per_100_spent = 100 * cost.done / cost.spent;
	} else {
		__sync_fetch_and_add(&cost.skipped, 1);
	}
	bpf_map_delete_elem(&at_entry, &thread);
	return 1;
}

char LICENSE[] SEC("license") = "GPL";
