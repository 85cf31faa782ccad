/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the text of a tracefs format file into its fields, with libtraceevent. */
#ifndef UTIL_EVENT_TRACE_FORMAT_H
#define UTIL_EVENT_TRACE_FORMAT_H

#include <event-parse.h>

#include "util/base/error.h"

struct trace_format {
	struct tep_handle *tep;
	struct tep_event *event;
};

/* Parses @text into @format. Call trace_format__exit() even if this fails. */
int trace_format__parse(struct trace_format *format, const char *text, struct error *err);
void trace_format__exit(struct trace_format *format);

/* Returns the C type of @field, without a __data_loc or __rel_loc prefix. */
const char *trace_format__field_type(const struct tep_format_field *field);

#endif
