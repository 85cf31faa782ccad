/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Implements --slower-than. A span runs from one probe to another, or from a function's entry to
 * its return. The two programs of the built-in object run at its two ends, and their gates call the
 * functions in insn/span.bpf.c.
 *
 * The start builds the record that tracefs would make from the probe's ARGs, and stores it in a
 * map. The end adds the result and the duration, and sends the record if the span was slow. The
 * start's tracefs event has those two fields only so that its format can describe the samples.
 */
#ifndef UTIL_LOADER_SPAN_H
#define UTIL_LOADER_SPAN_H

#include "util/attach/source.h"

struct span {
	struct source_ops return_ops; /* the ops of the end, unless --until gives it a probe */
	/*
	 * One for each event of the start: the event that its slow spans are recorded as. The gates
	 * of these events hold only maps and settings, and have no program.
	 */
	VEC(struct source_event) results;
	int open_fd, blank_fd; /* the maps of struct span_settings, or 0 */
};

/* Call it before the sources are resolved. @end must directly follow @start in one array. */
int span__init(struct span *span, struct source *start, struct source *end, struct error *err);
/* Sets both ends' gates to GATE_PAIRS, and fills @span->results. Call it after resolving them. */
int span__pair(struct span *span, struct source *start, struct source *end, struct error *err);
/*
 * Creates the maps, and passes them to the gates at both ends. Call it once the gates in
 * @span->results have their actions.
 */
int span__create_maps(struct span *span, struct source *start, struct source *end,
		      struct error *err);
void span__exit(struct span *span);

#endif
