/* SPDX-License-Identifier: GPL-2.0-only */
/* The event that samples the calls of functions with return uprobes: see probed-calls.h. */
#ifndef UTIL_STACKS_CALLS_EVENT_H
#define UTIL_STACKS_CALLS_EVENT_H

#include "util/event/evlist.h"
#include "util/probe/probe-set.h"

/* Gives @evlist that event if its stacks need it. Call it after the last evsel is added. */
int calls_event__add(struct evlist *evlist, struct probe_set *probes, struct error *err);

/*
 * From Linux 6.12, the kernel's walk of frame pointers knows of uprobes. It replaces trampolines,
 * and on x86-64 it adds the word at the stack pointer if the probe is on push %rbp or endbr64.
 */
bool kernel_walk__knows_uprobes(struct probe_set *probes);

#endif
