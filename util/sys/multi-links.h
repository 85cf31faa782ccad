/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * kprobe.multi and uprobe.multi links, which attach one program to many functions. libbpf 1.1 has
 * no API for uprobe.multi links.
 */
#ifndef UTIL_SYS_MULTI_LINKS_H
#define UTIL_SYS_MULTI_LINKS_H

#include "util/base/types.h"

/* BPF_TRACE_UPROBE_MULTI, which headers before Linux 6.6 lack. */
#define ATTACH_UPROBE_MULTI 48

/* The most functions that one program can be attached to. */
#define MULTI_SITES_MAX 100000

/* These two probe for kernel support, by trying to create a link that cannot succeed. */
const char *multi_links__why_no_kprobes(void); /* the reason, or NULL if supported */
bool multi_links__have_uprobes(void);

/*
 * Attaches @prog_fd at the @nr @offsets in the file @path, in every process. Returns the link's fd
 * or a negative errno.
 */
int multi_links__attach_uprobes(int prog_fd, const char *path, const u64 *offsets,
				const u64 *cookies, u32 nr, bool retprobe);

#endif
