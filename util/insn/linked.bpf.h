/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Shared definitions for the BPF functions that linker.c adds to programs. Each function has its
 * own section and needs no relocations, so the linker can copy its instructions as they are.
 */
#ifndef UTIL_INSN_LINKED_BPF_H
#define UTIL_INSN_LINKED_BPF_H

#include <perf-bpf.h>

#include "util/insn/gate-abi.h"

#define LINKED(kind, member)                                                      \
	({                                                                        \
		__u64 value_;                                                     \
		asm("%0 = %1 ll"                                                  \
		    : "=r"(value_)                                                \
		    : "i"((__u64)(kind) << 32 |                                   \
			  __builtin_offsetof(struct gate_settings, member) / 8)); \
		value_;                                                           \
	})
#define SETTING(member) LINKED(LINK_NUMBER, member)
#define MAP(member)	((void *)LINKED(LINK_MAP, member))

static __always_inline void *only_value(void *array)
{
	const __u32 zero = 0;

	return bpf_map_lookup_elem(array, &zero);
}

/*
 * Sends a sample to the perf event array @samples. @start points to a buffer laid out like struct
 * gate_record. @size counts the bytes after its comm field.
 */
static __always_inline int send(void *ctx, void *samples, char *start, __u64 size)
{
	struct gate_header *header = (void *)start + GATE_COMM_SIZE;

	header->size = size;
	header->pid = bpf_get_current_pid_tgid();
	if (!SETTING(with_comm))
		return bpf_perf_event_output(ctx, samples, BPF_F_CURRENT_CPU, header, size);
	bpf_get_current_comm(start, GATE_COMM_SIZE);
	return bpf_perf_event_output(ctx, samples, BPF_F_CURRENT_CPU, start, GATE_COMM_SIZE + size);
}

static __always_inline long read_string(char *to, __u32 size, __u64 address)
{
	if (SETTING(in_kernel) && (__s64)address < 0)
		return bpf_probe_read_kernel_str(to, size, (void *)address);
	return bpf_probe_read_user_str(to, size, (void *)address);
}

#endif
