/* SPDX-License-Identifier: GPL-2.0-only */
/* BPF code that reads the arguments of a USDT marker. bpf_usdt_arg() and the gate both use it. */
#ifndef UTIL_OBJECT_USDT_READ_BPF_H
#define UTIL_OBJECT_USDT_READ_BPF_H

#include <linux/bpf.h>
#include <linux/errno.h>
#include <linux/ptrace.h>

#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

#include "util/object/usdt-sites.h"

/* Uses a helper, since the verifier allows direct reads of the context only at constant offsets. */
static __always_inline long usdt__read_register(struct pt_regs *ctx, __u16 offset, __u64 *value)
{
	return bpf_probe_read_kernel(value, sizeof(*value), (void *)ctx + offset);
}

static __always_inline const struct usdt_site_value *usdt__find_site(struct pt_regs *ctx,
								     void *sites)
{
	const __u64 ip = PT_REGS_IP(ctx);
	struct usdt_site_key key = { .ip = ip & USDT_PAGE_MASK };
	const struct usdt_site_value *site = bpf_map_lookup_elem(sites, &key);

	if (!site || !site->shared)
		return site;
	key.marked = 1;
	if (bpf_probe_read_user(&key.mark, sizeof(key.mark), (void *)ip + site->mark_offset))
		return NULL;
	return bpf_map_lookup_elem(sites, &key);
}

/* Reads argument @number of @site into *@result, as bpf_usdt_arg() does. @site may be NULL. */
static __always_inline int usdt__read_arg(struct pt_regs *ctx, const struct usdt_site_value *site,
					  __u64 number, long *result)
{
	const struct usdt_site_arg *arg;
	__u64 value, word = 0;
	long err = 0;
	int unused;

	*result = 0;
	if (!site)
		return -ESRCH;
	/* In a caller's loop, the compiler would otherwise offset @site before the NULL check. */
	__asm__ volatile("" : "+r"(site));
	if (number >= site->nr_args)
		return -ENOENT;
	/* The compiler would otherwise bounds-check one copy of @number and index with another. */
	__asm__ volatile("" : "+r"(number));
	if (number >= USDT_SITE_ARGS)
		return -ENOENT;
	arg = &site->args[number];
	if (!(arg->flags & USDT_ARG_READABLE))
		return -ENODATA;

	if (arg->flags & USDT_ARG_BASE)
		err = usdt__read_register(ctx, arg->base, &word);
	value = arg->offset + (word >> arg->low_bit);
	if (!err && arg->flags & USDT_ARG_INDEX) {
		err = usdt__read_register(ctx, arg->index, &word);
		if (arg->flags & USDT_ARG_INDEX_S32)
			word = (__s32)word;
		else if (arg->flags & USDT_ARG_INDEX_U32)
			word = (__u32)word;
		value += word << arg->scale;
	}
	if (!err && arg->flags & USDT_ARG_THREAD) {
		err = bpf_probe_read_kernel(&word, sizeof(word),
					    (void *)bpf_get_current_task() + site->thread_pointer);
		value += word;
	}
	/* Read only the argument's own bytes, since the next page may not be mapped. */
	if (!err && arg->flags & USDT_ARG_MEMORY) {
		err = bpf_probe_read_user(&word, ((arg->size - 1) & 7) + 1, (void *)value);
		value = word;
	}
	if (err)
		return err;
	unused = 64 - 8 * arg->size;
	value <<= unused;
	*result = arg->flags & USDT_ARG_SIGNED ? (__s64)value >> unused : (__s64)(value >> unused);
	return 0;
}

#endif
