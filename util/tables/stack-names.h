/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Names the frames in stack maps. The processes may be gone by then, so their maps are noted as
 * the run goes. All zeroes is a set that knows none.
 */
#ifndef UTIL_TABLES_STACK_NAMES_H
#define UTIL_TABLES_STACK_NAMES_H

#include "util/base/buf.h"
#include "util/base/hash-map.h"
#include "util/data/format.h"
#include "util/sym/symtab.h"

struct stack_names {
	struct hash_map processes; /* by pid */
	struct hash_map files;
	struct symtab kernel;
	bool kernel_loaded;
};

/* What finds no memory stays without a name. */
void stack_names__add_process(struct stack_names *names, pid_t pid);
/* Takes any record of the tracker's. */
void stack_names__note(struct stack_names *names, const struct perf_event_header *record);
/*
 * Adds SYMBOL+0xOFFSET, or else the address. With a @pid of 0, a user address is named only if all
 * processes that have something there agree.
 */
void stack_names__add_frame(struct stack_names *names, u32 pid, u64 ip, struct buf *out);
void stack_names__exit(struct stack_names *names);

#endif
