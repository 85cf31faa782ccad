/* SPDX-License-Identifier: GPL-2.0-only */
/* Creates the hidden event that samples calls of functions with uretprobes. See probed-calls.h. */
#ifndef UTIL_STACKS_CALLS_EVENT_H
#define UTIL_STACKS_CALLS_EVENT_H

#include "util/event/evlist.h"
#include "util/probe/probe-set.h"

/* Sets up @evlist->calls if the recorded stacks need it. Call it after the last evsel is added. */
int calls_event__add(struct evlist *evlist, struct probe_set *probes, struct error *err);

/*
 * Returns whether the kernel's frame-pointer walk adds the word at the stack pointer as a caller,
 * when a uprobe is on push %rbp or endbr64. Linux 6.12 added that, and older stable kernels have it
 * as a backport.
 */
bool kernel_walk__adds_caller(struct probe_set *probes);

#endif
