/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of an event, from the text of its format file. */
#ifndef UTIL_EVENT_TRACE_FORMAT_H
#define UTIL_EVENT_TRACE_FORMAT_H

#include <event-parse.h>

#include "util/base/error.h"

struct trace_format {
	struct tep_handle *tep;
	struct tep_event *event;
};

/* Call trace_format__exit() whatever the result. */
int trace_format__parse(struct trace_format *format, const char *text, struct error *err);
void trace_format__exit(struct trace_format *format);

/* The C type of @field, without the mark that says where a dynamic array lies. */
const char *trace_format__field_type(const struct tep_format_field *field);

#endif
