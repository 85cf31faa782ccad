/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts probe records to a readable form. The kernel fetches each ARG as it is in memory. If any
 * ARG has a value_form, such as an IP address, the event is recorded with a format that we
 * generate, and each record is converted to that format.
 *
 * No tracefs fetch argument takes its length from a variable, and :string reads up to a NUL that
 * the data may not have. A counted string is therefore fetched as a fixed-size block, and its
 * length as a hidden field. Only the string itself is written to the recording.
 */
#ifndef UTIL_PROBE_READABLE_H
#define UTIL_PROBE_READABLE_H

#include "util/fetch/fetch.h"

struct readable_args {
	const struct probe_trace_arg *items;
	size_t nr;
	u32 start; /* offset of the first ARG's field in a record */
};

/* Returns whether any of @args has a value_form, so that the event needs a generated format. */
bool readable__has_format(const struct readable_args *args);
/* Rewrites @format, the kernel's format text, to describe the converted records. */
void readable__describe(const struct readable_args *args, struct buf *format);
/* Translates a field's @offset in the kernel's record to its offset in a converted record. */
u32 readable__offset(const struct readable_args *args, u32 offset);
/*
 * Converts @record into @out, which must be empty. Returns false if a counted string was truncated,
 * if @record is too short, or if there is no memory for the fields.
 */
bool readable__convert(const struct readable_args *args, const u8 *record, size_t size,
		       struct buf *out);

#endif
