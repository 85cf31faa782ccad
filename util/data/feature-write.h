/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the feature sections of a recording in memory. */
#ifndef UTIL_DATA_FEATURE_WRITE_H
#define UTIL_DATA_FEATURE_WRITE_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/data/format.h"

/* An event as the file describes it. */
struct written_event {
	struct perf_event_attr attr;
	VEC(u64) ids;
	const char *name;
	const char *system; /* a tracepoint's system, set together with @format; else NULL */
	const char *format;
};

typedef VEC(struct written_event) written_events_t;

/* The contents of these files in tracefs. */
struct tracing_files {
	const char *header_page;
	const char *header_event;
	const char *printk_formats; /* the strings that tracepoints record by address */
};

/* A zeroed struct is an empty set. Empty sections are not written. */
struct feature_sections {
	struct buf of[HEADER_LAST_FEATURE];
	struct buf annexes; /* filled by annex__add() */
};

void feature__add_string(struct buf *section, const char *text);
void feature__add_event_desc(struct buf *section, const written_events_t *events);
/* Adds the build ID @id of the file @name. @cpumode is PERF_RECORD_MISC_USER or _KERNEL. */
void feature__add_build_id(struct buf *section, const char *name, u16 cpumode, const u8 *id,
			   u8 size);
/* Fills @section with HEADER_TRACING_DATA: the formats of the tracepoints among @events. */
void feature__add_tracing_data(struct buf *section, const written_events_t *events,
			       const struct tracing_files *files);

bool feature_sections__failed(const struct feature_sections *sections);
void feature_sections__exit(struct feature_sections *sections);

#endif
