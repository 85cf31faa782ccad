/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Extends libbpf's header of the same name. See bpf_helpers.h in this folder. */
#ifndef PERF_BPF_CURRENT_CORE_READ_H
#define PERF_BPF_CURRENT_CORE_READ_H

#include <bpf/bpf_helpers.h>

#include_next <bpf/bpf_core_read.h>

#ifndef bpf_core_cast
extern void *bpf_rdonly_cast(const void *pointer, __u32 type_id) __ksym __weak;

#define bpf_core_cast(pointer, type) \
	((typeof(type) *)bpf_rdonly_cast(pointer, bpf_core_type_id_kernel(type)))
#endif

#ifndef BPF_CORE_WRITE_BITFIELD
/*
 * Stores @value in the bit field that is read by loading @size bytes at @at, and shifting them left
 * by @left and then right by @right.
 */
static __always_inline void perf_bpf__write_bits(void *at, unsigned int size, unsigned int left,
						 unsigned int right, unsigned long long value)
{
	unsigned long long mask = ~0ULL >> right << (right - left);

	value = value << (right - left) & mask;
	/*
	 * Stops clang from folding the offset into the stores, whose size libbpf would then change.
	 */
	barrier_var(at);
	if (size == 1)
		*(__u8 *)at = (*(__u8 *)at & ~mask) | value;
	else if (size == 2)
		*(__u16 *)at = (*(__u16 *)at & ~mask) | value;
	else if (size == 4)
		*(__u32 *)at = (*(__u32 *)at & ~mask) | value;
	else
		*(__u64 *)at = (*(__u64 *)at & ~mask) | value;
}

#define BPF_CORE_WRITE_BITFIELD(object, field, value)                                    \
	perf_bpf__write_bits((char *)(object) + __CORE_RELO(object, field, BYTE_OFFSET), \
			     __CORE_RELO(object, field, BYTE_SIZE),                      \
			     __CORE_RELO(object, field, LSHIFT_U64),                     \
			     __CORE_RELO(object, field, RSHIFT_U64), value)
#endif

#endif
