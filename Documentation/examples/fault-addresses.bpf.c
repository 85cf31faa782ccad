// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps a sample if the process is called "name" and the data address is between "lowest" and
 * "highest". --set gives those three their values.
 */
#include <perf-bpf.h>

const volatile char name[16];
const volatile u64 lowest, highest = -1;

SEC("perf_event")
int pick(struct bpf_perf_event_data *ctx)
{
	char comm[sizeof(name)] = {};

	bpf_get_current_comm(comm, sizeof(comm));
	for (unsigned int i = 0; i < sizeof(comm); i++) {
		if (comm[i] != name[i])
			return 0;
	}
	return ctx->addr >= lowest && ctx->addr <= highest;
}

char LICENSE[] SEC("license") = "GPL";
