/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * With -a, a uprobe on libc's poll() or write() is planted in every process, and its program would
 * count our own calls. But the kernel plants none in a shared mapping.
 */
#ifndef UTIL_RUN_OWN_CODE_H
#define UTIL_RUN_OWN_CODE_H

/* Maps the code of this process's libraries again, as shared. Call it while there is one thread. */
void own_code__hide_from_uprobes(void);

#endif
