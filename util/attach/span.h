/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --slower-than: spans from one probe to another, or from a function's entry to its return. The two
 * programs of the built-in object run at the two ends, and their gates call insn/span.bpf.c.
 *
 * At the start, that builds the record which tracefs would make of the probe's ARGs, and keeps it
 * in a map. At the end it adds the result and the duration, and sends the record if the span was
 * slow. The start's event has those two fields for no other reason than to lend the samples its
 * format.
 */
#ifndef UTIL_ATTACH_SPAN_H
#define UTIL_ATTACH_SPAN_H

#include "util/attach/source.h"

struct span {
	struct source_ops return_ops; /* of the second program, unless --until gives it a place */
	/* For each event of the start, what its slow spans come from. These gates have no program.
	 */
	VEC(struct source_event) results;
	int open_fd, blank_fd; /* or 0 */
};

/* Before the sources are placed. @start and @end are neighbours. */
int span__init(struct span *span, struct source *start, struct source *end, struct error *err);
/* After that: gives their gates their roles, and adds the results. */
int span__pair(struct span *span, struct source *start, struct source *end, struct error *err);
/* Once the results' gates have their actions: makes the maps, and tells the gates at both ends. */
int span__create_maps(struct span *span, struct source *start, struct source *end,
		      struct error *err);
void span__exit(struct span *span);

#endif
