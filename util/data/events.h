/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of a recording that is being read, and which of them a record belongs to. */
#ifndef UTIL_DATA_EVENTS_H
#define UTIL_DATA_EVENTS_H

#include "util/base/hash-map.h"
#include "util/base/vec.h"
#include "util/data/format.h"

struct tep_event;

/* Where a field lies that samples start with and other records end with. 0 means nowhere. */
struct record_word {
	u8 in_sample;
	u8 from_end;
};

struct data_event {
	struct perf_event_attr attr; /* as much as we know of; .size is the file's */
	unsigned int index;
	unsigned int nr_leading_words; /* in a sample, before any field whose size varies */
	struct record_word id_word;
	struct record_word tid_word; /* the pid, and the tid in the upper half */
	struct record_word time_word;
	const char *name;
	const u64 *ids;
	size_t nr_ids;
	struct tep_event *format; /* of a tracepoint, if the file has it */

	bool was_unwound; /* by pack: its callchains end in the frames of a copy of the stack */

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
	struct hash_map ids;	/* from u64 to struct event_id */
	struct tep_handle *tep; /* holds the formats; NULL if the file has none */
	struct arena arena;
};

/* Neither @attr nor @ids need be aligned. Gives 0 or -ENOMEM. */
int data_events__add(struct data_events *events, const void *attr, size_t attr_size,
		     const void *ids, size_t nr_ids);
/* Names the events that the file leaves unnamed. Gives 0 or -ENOMEM. */
int data_events__name_rest(struct data_events *events);
void data_events__exit(struct data_events *events);

struct event_id *data_events__find_id(const struct data_events *events, u64 id);
/* For one of the kernel's records. Gives 0 if it has no such field. */
static inline u64 record_word__read(struct record_word word, const union perf_event *record)
{
	size_t nr = record->header.size / sizeof(u64);
	size_t at = record->header.type == PERF_RECORD_SAMPLE ? word.in_sample : nr - word.from_end;

	return at && at < nr ? ((const u64 *)record)[at] : 0;
}

/* Returns the event of one of the kernel's records, or NULL if its ID is not known. */
static inline struct data_event *data_events__of_record(const struct data_events *events,
							const union perf_event *record)
{
	struct data_event *first = events->list.items[0];
	u64 id = events->list.nr > 1 ? record_word__read(first->id_word, record) : 0;
	const struct event_id *found;

	/* The records that a recorder makes up have the ID 0. */
	if (!id)
		return first;
	found = data_events__find_id(events, id);
	return found ? found->event : NULL;
}

static inline bool data_event__has(const struct data_event *event, u64 sample_bits)
{
	return event->attr.sample_type & sample_bits;
}

static inline bool data_event__is_software(const struct data_event *event, u64 config)
{
	return event->attr.type == PERF_TYPE_SOFTWARE && event->attr.config == config;
}

/* The address of such a sample is shown with its symbol. */
static inline bool data_event__counts_faults(const struct data_event *event)
{
	return data_event__is_software(event, PERF_COUNT_SW_PAGE_FAULTS) ||
	       data_event__is_software(event, PERF_COUNT_SW_PAGE_FAULTS_MIN) ||
	       data_event__is_software(event, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

#endif
