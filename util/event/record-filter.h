/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Evaluates --filter on the records that gates send, which the kernel's event filters never see.
 * The syntax and the semantics are the kernel's. libtraceevent's filters do not match them: they
 * have no globs, and their comparisons are unsigned.
 */
#ifndef UTIL_EVENT_RECORD_FILTER_H
#define UTIL_EVENT_RECORD_FILTER_H

#include "util/base/error.h"

struct record_filter;

/* The parts of a sample that a filter can refer to. */
struct filtered_record {
	const u8 *data; /* the raw record, including the common fields */
	size_t size;
	const char *comm; /* 16 bytes long */
	int cpu;
};

/*
 * Compiles the filter @text for the event whose format file contains @format. Returns NULL if the
 * filter is invalid, or needs data that only the kernel has, such as the string behind a pointer.
 * Free the result with record_filter__delete().
 */
struct record_filter *record_filter__new(const char *text, const char *format, struct error *err);
/*
 * Like record_filter__new(), for converted records, which the kernel could never filter. Here a
 * pattern that starts with a digit, such as "10.*", is a glob too.
 */
struct record_filter *record_filter__new_converted(const char *text, const char *format,
						   struct error *err);
/* Fails only if @text names a field that @format lacks. The hint then lists the valid fields. */
int record_filter__check_fields(const char *text, const char *format, struct error *err);
/* Advances *@text to the next word outside quotes. Returns its length, or 0 if there is none. */
size_t record_filter__next_name(const char **text);
bool record_filter__match(const struct record_filter *filter, const struct filtered_record *record);
/* Accepts NULL. */
void record_filter__delete(struct record_filter *filter);

#endif
