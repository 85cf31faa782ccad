/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps uprobes out of perf-bpf's own libraries.
 *
 * With -a, a uprobe on libc's poll() or write() is installed in every process, so its program would
 * count our own calls. The kernel installs no uprobes in a MAP_SHARED mapping.
 */
#ifndef UTIL_RUN_OWN_CODE_H
#define UTIL_RUN_OWN_CODE_H

/* Remaps the code of this process's libraries as MAP_SHARED. Call it while single-threaded. */
void own_code__hide_from_uprobes(void);

#endif
