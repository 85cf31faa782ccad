/* SPDX-License-Identifier: GPL-2.0-only */
/* The layout of the map in which usdt-read.bpf.h looks up the arguments of a USDT site. */
#ifndef UTIL_OBJECT_USDT_SITES_H
#define UTIL_OBJECT_USDT_SITES_H

#include <linux/types.h>

#define USDT_SITE_ARGS 12
#define USDT_PAGE_MASK 4095

/* A file can be mapped at any address, so a site is identified by its offset within its page. */
struct usdt_site_key {
	__u16 ip;
	__u16 marked; /* set if sites share @ip; then @mark, a word near the site, decides */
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

/* The same as struct usdt_operand, but registers are given as offsets in struct pt_regs. */
struct usdt_site_arg {
	__s64 offset;
	__u16 base, index;
	__u8 scale, size, low_bit, flags;
};

/*
 * If @shared is set, several sites have this page offset, and only @mark_offset is valid. It is the
 * distance from the ip to the word that goes into the key's @mark for a second lookup.
 */
struct usdt_site_value {
	__u16 shared;
	__s16 mark_offset;
	__u32 nr_args;
	__u64 thread_pointer; /* offset of the thread pointer in struct task_struct */
	struct usdt_site_arg args[USDT_SITE_ARGS];
};

#endif
