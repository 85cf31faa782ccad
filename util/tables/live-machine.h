/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine for the system that is running. It takes task records as they are drained, a CPU at a
 * time, and puts them in time order. No process ever gives up its maps, since a stack map keeps
 * the stacks of those that have exited.
 */
#ifndef UTIL_TABLES_LIVE_MACHINE_H
#define UTIL_TABLES_LIVE_MACHINE_H

#include "util/base/types.h"

struct live_machine;
struct machine;
struct perf_event_header;

/* Returns NULL when out of memory. */
struct live_machine *live_machine__new(void);
/* Takes any record, and copies it. If there is no memory for one, some frames get no name. */
void live_machine__add(struct live_machine *live, const struct perf_event_header *record, u64 time);
/* Returns the machine as all records so far have left it. */
struct machine *live_machine__update(struct live_machine *live);
void live_machine__delete(struct live_machine *live);

#endif
