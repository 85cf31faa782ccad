/* SPDX-License-Identifier: GPL-2.0-only */
/* The event that samples the calls of functions with return uprobes: see probed-calls.h. */
#ifndef UTIL_STACKS_CALLS_EVENT_H
#define UTIL_STACKS_CALLS_EVENT_H

#include "util/event/evlist.h"
#include "util/probe/probe-set.h"

/* Gives @evlist that event if its stacks need it. Call it after the last evsel is added. */
int calls_event__add(struct evlist *evlist, struct probe_set *probes, struct error *err);

/*
 * Whether the kernel's walk of frame pointers adds the word at the stack pointer where a uprobe is
 * on push %rbp or endbr64. That came with Linux 6.12, and has reached older stable kernels.
 */
bool kernel_walk__adds_caller(struct probe_set *probes);

#endif
