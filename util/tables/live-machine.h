/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A struct machine for the running system. Task records arrive as they are drained, one CPU at a
 * time, and are applied in time order. The maps of exited processes are never freed, because a BPF
 * stack map still holds their stacks.
 */
#ifndef UTIL_TABLES_LIVE_MACHINE_H
#define UTIL_TABLES_LIVE_MACHINE_H

#include "util/base/types.h"

struct live_machine;
struct machine;
struct perf_event_header;

/* Returns NULL when out of memory. */
struct live_machine *live_machine__new(void);
/*
 * Queues a copy of @record if it is a fork or an executable mmap, and ignores other records. When
 * out of memory, the record is dropped, and some frames will have no name.
 */
void live_machine__add(struct live_machine *live, const struct perf_event_header *record, u64 time);
/* Applies the queued records, and returns the machine. */
struct machine *live_machine__update(struct live_machine *live);
void live_machine__delete(struct live_machine *live);

#endif
