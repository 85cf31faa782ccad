/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Links our own bpf_usdt_arg() into an object.
 *
 * The version in libbpf's usdt.bpf.h identifies a USDT site by its BPF cookie or by its address.
 * All sites of a tracefs event share one cookie, Linux 5.10 has no cookies, and addresses differ
 * between processes. That version also cannot read thread-local operands or, before libbpf 1.7,
 * indexed ones.
 *
 * The function is weak in every libbpf, and perf-bpf.h only declares it, so linking replaces it.
 */
#ifndef UTIL_OBJECT_USDT_ARGS_H
#define UTIL_OBJECT_USDT_ARGS_H

#include "util/base/buf.h"
#include "util/base/error.h"

/* The name prefix of our USDT map and of libbpf's. These maps are hidden from the user. */
#define USDT_MAP_PREFIX "__bpf_usdt_"
#define USDT_SITES_MAP	USDT_MAP_PREFIX "sites"

/*
 * Links @image with our bpf_usdt_*() functions into @linked. Leaves @linked empty if @image does
 * not use them. The linked object has no DWARF.
 */
int usdt_args__link(struct buf *linked, const struct buf *image, struct error *err);

#endif
