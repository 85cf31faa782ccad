/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Extends libbpf's header of the same name. See bpf_helpers.h in this folder. */
#ifndef PERF_BPF_CURRENT_USDT_H
#define PERF_BPF_CURRENT_USDT_H

#include <bpf/bpf_tracing.h>

#include_next <bpf/usdt.bpf.h>

/* The preprocessor cannot test whether libbpf has this function, so a macro always overrides it. */
#define bpf_usdt_arg_size(ctx, number) perf_bpf__usdt_arg_size(ctx, number)

static __always_inline int perf_bpf__usdt_arg_size(struct pt_regs *ctx, __u64 number)
{
	int id = __bpf_usdt_spec_id(ctx);
	const struct __bpf_usdt_spec *marker =
		id < 0 ? NULL : bpf_map_lookup_elem(&__bpf_usdt_specs, &id);

	if (!marker)
		return -ESRCH;
	if (number >= marker->arg_cnt)
		return -ENOENT;
	/* The verifier needs a constant bound on the same register that is used as the index. */
	barrier_var(number);
	if (number >= BPF_USDT_MAX_ARG_CNT)
		return -ENOENT;
	return sizeof(__u64) - (__u8)marker->args[number].arg_bitshift / 8U;
}

#endif
