// SPDX-License-Identifier: GPL-2.0-only
/* Sends the duration and the result of each read() that takes at least min_us microseconds. */
#include <perf-bpf.h>

const volatile u64 min_us = 1000;

struct call {
	u64 us;
	long result;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, sizeof(u32));
	__uint(value_size, sizeof(u32));
} slow SEC(".maps");
PERF_BPF_PAYLOAD(slow, struct call);

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__type(key, u64);
	__type(value, u64);
} started SEC(".maps");
PERF_BPF_HIDE(started);

SEC("uprobe/libc.so.6:read")
int enter(struct pt_regs *ctx)
{
	u64 thread = bpf_get_current_pid_tgid(), now = bpf_ktime_get_ns();

	bpf_map_update_elem(&started, &thread, &now, BPF_ANY);
	return 0;
}

SEC("uretprobe/libc.so.6:read")
int leave(struct pt_regs *ctx)
{
	u64 thread = bpf_get_current_pid_tgid(), *start = bpf_map_lookup_elem(&started, &thread);
	struct call call = { .result = PT_REGS_RC(ctx) };

	if (!start)
		return 0;
	call.us = (bpf_ktime_get_ns() - *start) / 1000;
	bpf_map_delete_elem(&started, &thread);
	if (call.us >= min_us)
		bpf_perf_event_output(ctx, &slow, BPF_F_CURRENT_CPU, &call, sizeof(call));
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
