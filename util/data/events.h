/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of a recording that is being read, and which of them a record belongs to. */
#ifndef UTIL_DATA_EVENTS_H
#define UTIL_DATA_EVENTS_H

#include "util/base/hash-map.h"
#include "util/base/vec.h"
#include "util/data/format.h"

struct tep_event;

struct data_event {
	struct perf_event_attr attr; /* as much as we know of; .size is the file's */
	unsigned int index;
	unsigned int nr_leading_words; /* in a sample, before any field whose size varies */
	const char *name;
	const u64 *ids;
	size_t nr_ids;
	struct tep_event *format; /* of a tracepoint, if the file has it */

	struct data_event *leader; /* itself, outside a group */
	unsigned int nr_members;   /* in a leader: itself, and the events that follow it */
	const char *group_name;
};

/* One of the fds that an event had. */
struct event_id {
	struct data_event *event;
	u64 last_count; /* under PERF_SAMPLE_READ */
};

struct data_events {
	VEC(struct data_event *) list;
	struct hash_map ids; /* from u64 to struct event_id */
	struct arena arena;
};

/* Neither @attr nor @ids need be aligned. Gives 0 or -ENOMEM. */
int data_events__add(struct data_events *events, const void *attr, size_t attr_size,
		     const void *ids, size_t nr_ids);
/* Names the events that the file leaves unnamed. Gives 0 or -ENOMEM. */
int data_events__name_rest(struct data_events *events);
void data_events__exit(struct data_events *events);

struct event_id *data_events__find_id(const struct data_events *events, u64 id);
/* Returns the event of one of the kernel's records, or NULL if its ID is not known. */
struct data_event *data_events__of_record(const struct data_events *events,
					  const union perf_event *record);

/* Returns the time of one of the kernel's records, or 0 if it has none. */
u64 data_event__record_time(const struct data_event *event, const union perf_event *record);

static inline bool data_event__has(const struct data_event *event, u64 sample_bits)
{
	return event->attr.sample_type & sample_bits;
}

static inline bool data_event__is_software(const struct data_event *event, u64 config)
{
	return event->attr.type == PERF_TYPE_SOFTWARE && event->attr.config == config;
}

#endif
