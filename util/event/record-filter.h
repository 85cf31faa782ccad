/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * --filter for the records that gates send, which the kernel's own filters never see. The language
 * and its meaning are the kernel's. libtraceevent's differs: it has no globs, and compares without
 * signs.
 */
#ifndef UTIL_EVENT_RECORD_FILTER_H
#define UTIL_EVENT_RECORD_FILTER_H

#include "util/base/error.h"

struct record_filter;

/* A sample, as far as a filter can ask. */
struct filtered_record {
	const u8 *data; /* with the common fields */
	size_t size;
	const char *comm; /* of 16 bytes */
	int cpu;
};

/*
 * @format is the text of the event's format file. Returns NULL if @text is no filter for it, or
 * needs what only the kernel has, such as the string behind a pointer.
 */
struct record_filter *record_filter__new(const char *text, const char *format, struct error *err);
/* The same for records that no kernel could filter. There, "10.*" is a glob too. */
struct record_filter *record_filter__new_converted(const char *text, const char *format,
						   struct error *err);
/* Fails only if @text names a field that the event lacks. Its hint lists those that it has. */
int record_filter__check_fields(const char *text, const char *format, struct error *err);
/* Returns the length of the next name outside quotes, which *@text then points at; or 0. */
size_t record_filter__next_name(const char **text);
bool record_filter__match(const struct record_filter *filter, const struct filtered_record *record);
/* Accepts NULL. */
void record_filter__delete(struct record_filter *filter);

#endif
