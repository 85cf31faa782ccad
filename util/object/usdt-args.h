/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives an object our bpf_usdt_arg(). The one in libbpf's usdt.bpf.h knows its site by a cookie,
 * which all sites of a tracefs event share and Linux 5.10 lacks, or by an address, which differs
 * between processes. It also has no thread-local operands and, before libbpf 1.7, no indexed ones.
 *
 * That function is weak in every libbpf, and perf-bpf.h only declares it, so linking replaces it.
 */
#ifndef UTIL_OBJECT_USDT_ARGS_H
#define UTIL_OBJECT_USDT_ARGS_H

#include "util/base/buf.h"
#include "util/base/error.h"

/* Of our map and of libbpf's, which are no business of the user's. */
#define USDT_MAP_PREFIX "__bpf_usdt_"
#define USDT_SITES_MAP	USDT_MAP_PREFIX "sites"

/* Leaves @linked empty if @image has no use for the functions. Linking drops DWARF. */
int usdt_args__link(struct buf *linked, const struct buf *image, struct error *err);

#endif
