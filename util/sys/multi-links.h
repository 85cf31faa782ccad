/* SPDX-License-Identifier: GPL-2.0-only */
/* Links that put one program on many functions. libbpf 1.1 has no call for those of uprobes. */
#ifndef UTIL_SYS_MULTI_LINKS_H
#define UTIL_SYS_MULTI_LINKS_H

#include "util/base/types.h"

/* BPF_TRACE_UPROBE_MULTI, which headers before Linux 6.6 lack. */
#define ATTACH_UPROBE_MULTI 48

/* The functions that one program may be on. */
#define MULTI_SITES_MAX 100000

/* Each tries it, with a link that cannot succeed. */
const char *multi_links__why_no_kprobes(void); /* NULL if the kernel has them */
bool multi_links__have_uprobes(void);

/* Probes @offsets of the file @path in every process. Returns the link's fd or a negative errno. */
int multi_links__attach_uprobes(int prog_fd, const char *path, const u64 *offsets,
				const u64 *cookies, u32 nr, bool retprobe);

#endif
