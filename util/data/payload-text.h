/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A tracepoint's raw data as its "print fmt" has it. libtraceevent takes over a microsecond a
 * field, so a format that has only plain numbers and strings, as those of probes and system calls
 * do, is turned into a list of steps that give the same text.
 */
#ifndef UTIL_DATA_PAYLOAD_TEXT_H
#define UTIL_DATA_PAYLOAD_TEXT_H

#include "util/base/buf.h"
#include "util/data/payload.h"

/* All zeroes is a new one. */
struct payload_text {
	struct hash_map plans; /* by format */
	const struct print_plan *recent;
	struct trace_seq seq;
	u8 *padded;
};

/* Adds the text, unescaped, to @out. False if the raw data does not fit the event's format. */
bool payload_text__add(struct payload_text *text, const struct sample *sample, struct buf *out);
void payload_text__exit(struct payload_text *text);

#endif
