/* SPDX-License-Identifier: GPL-2.0-only */
/* The map by which the BPF code of usdt-read.bpf.h finds a marker's arguments. */
#ifndef UTIL_OBJECT_USDT_SITES_H
#define UTIL_OBJECT_USDT_SITES_H

#include <linux/types.h>

#define USDT_SITE_ARGS 12
#define USDT_PAGE_MASK 4095

/* A file may be mapped anywhere, so a site goes by its place in its page. */
struct usdt_site_key {
	__u16 ip;
	__u16 marked; /* several sites lie there, and this is the one with the word @mark */
	__u32 mark;
};

enum usdt_arg_flags {
	USDT_ARG_READABLE = 1 << 0,
	USDT_ARG_SIGNED = 1 << 1,
	USDT_ARG_MEMORY = 1 << 2,
	USDT_ARG_BASE = 1 << 3,
	USDT_ARG_INDEX = 1 << 4,
	USDT_ARG_INDEX_U32 = 1 << 5,
	USDT_ARG_INDEX_S32 = 1 << 6,
	USDT_ARG_THREAD = 1 << 7,
};

/* As struct usdt_operand, with registers by their offsets in struct pt_regs. */
struct usdt_site_arg {
	__s64 offset;
	__u16 base, index;
	__u8 scale, size, low_bit, flags;
};

/* If it is @shared, it says only how far from the ip the marks lie. */
struct usdt_site_value {
	__u16 shared;
	__s16 mark_offset;
	__u32 nr_args;
	__u64 thread_pointer; /* its offset in struct task_struct */
	struct usdt_site_arg args[USDT_SITE_ARGS];
};

#endif
