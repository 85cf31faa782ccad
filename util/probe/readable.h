/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel fetches an ARG as it lies in memory. If any has a form, the event is recorded with a
 * format of our own, and each of its records is converted to that.
 *
 * No fetch in tracefs takes a length from a variable, and :string reads on to a NUL that may never
 * come. So a counted string is fetched as a block of a fixed size, with a hidden field for its
 * length. Only the string itself reaches the recording.
 */
#ifndef UTIL_PROBE_READABLE_H
#define UTIL_PROBE_READABLE_H

#include "util/fetch/fetch.h"

struct readable_args {
	const struct probe_trace_arg *items;
	size_t nr;
	u32 start; /* of their fields in a record */
};

/* Whether any has a form. */
bool readable__has_format(const struct readable_args *args);
/* Makes @format, the kernel's, into that of the converted records. */
void readable__describe(const struct readable_args *args, struct buf *format);
/* Where the field that is at @offset in the kernel's record is in a converted one. */
u32 readable__offset(const struct readable_args *args, u32 offset);
/* Adds the converted record to @out, which is empty. Returns false if a string had to be cut. */
bool readable__convert(const struct readable_args *args, const u8 *record, size_t size,
		       struct buf *out);

#endif
