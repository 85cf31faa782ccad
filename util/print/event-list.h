/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints a recording's events and their perf_event_attrs, as perf evlist does. */
#ifndef UTIL_PRINT_EVENT_LIST_H
#define UTIL_PRINT_EVENT_LIST_H

#include "util/base/buf.h"
#include "util/data/events.h"

struct event_list_conf {
	bool verbose;
	bool frequency;
	bool groups;
	bool trace_fields;
};

void event_list__add(const struct data_events *events, const struct event_list_conf *conf,
		     struct buf *out);

/* Appends NAME, @equals and VALUE for each non-zero member of @attr, separated by commas. */
void attr__add(const struct perf_event_attr *attr, const char *equals, struct buf *out);

#endif
