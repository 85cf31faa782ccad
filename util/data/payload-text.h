/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Formats a tracepoint's raw data according to its "print fmt". libtraceevent takes over a
 * microsecond for each field. A format with only plain numbers and strings, as probes and system
 * calls have, is therefore compiled into a list of steps that produce the same text.
 */
#ifndef UTIL_DATA_PAYLOAD_TEXT_H
#define UTIL_DATA_PAYLOAD_TEXT_H

#include "util/base/buf.h"
#include "util/data/payload.h"

/* A zeroed struct is ready for use. */
struct payload_text {
	struct hash_map plans; /* struct print_plan, by tracepoint format */
	const struct print_plan *recent;
	struct trace_seq seq;
	u8 *padded;
};

/*
 * Appends the text of @sample to @out, unescaped. Returns false if the raw data does not match the
 * event's format.
 */
bool payload_text__add(struct payload_text *text, const struct sample *sample, struct buf *out);
void payload_text__exit(struct payload_text *text);

#endif
