// SPDX-License-Identifier: GPL-2.0-only
/* Sends a record with the CPU and the task's name each time a task calls clock_nanosleep(). */
#include <perf-bpf.h>

struct nap {
	u32 on_cpu;
	char name[16];
};

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, sizeof(u32));
	__uint(value_size, sizeof(u32));
} naps SEC(".maps");
PERF_BPF_PAYLOAD(naps, struct nap);

SEC("uprobe/libc.so.6:clock_nanosleep")
int sleeping(struct pt_regs *ctx)
{
	struct nap nap = { .on_cpu = bpf_get_smp_processor_id() };

	bpf_get_current_comm(nap.name, sizeof(nap.name));
	bpf_perf_event_output(ctx, &naps, BPF_F_CURRENT_CPU, &nap, sizeof(nap));
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
