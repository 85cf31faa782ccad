/* SPDX-License-Identifier: GPL-2.0-only */
/* The records that say what code is where, for machine.c. Each gives 0 or -ENOMEM. */
#ifndef UTIL_ANALYZE_MACHINE_MMAP_H
#define UTIL_ANALYZE_MACHINE_MMAP_H

#include "util/analyze/machine.h"
#include "util/data/cursor.h"

int machine__add_kernel(struct machine *machine);

/* @cur stands after the record's header. A record that is too short fails it, and does nothing. */
int machine__process_mmap(struct machine *machine, const struct perf_event_header *header,
			  struct cursor *cur);
int machine__process_ksymbol(struct machine *machine, struct cursor *cur);
int machine__process_build_id(struct machine *machine, u16 misc, struct cursor *cur);

#endif
