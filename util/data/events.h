/* SPDX-License-Identifier: GPL-2.0-only */
/* The events of a recording that is being read, and which of them a record belongs to. */
#ifndef UTIL_DATA_EVENTS_H
#define UTIL_DATA_EVENTS_H

#include "util/base/hash-map.h"
#include "util/base/vec.h"
#include "util/data/format.h"

struct tep_event;

/*
 * The position of a field such as the TID, in u64 words: from the start of a sample, and from the
 * end of any other record (in its sample_id). 0 means that the field is absent.
 */
struct record_word {
	u8 in_sample;
	u8 from_end;
};

struct data_event {
	struct perf_event_attr attr; /* the fields that we know; .size is as in the file */
	unsigned int index;
	/* U64 fields in a sample before the first variable-size one. */
	unsigned int nr_leading_words;
	struct record_word id_word;
	struct record_word tid_word; /* the pid in the lower half, the tid in the upper */
	struct record_word time_word;
	const char *name;
	const u64 *ids;
	size_t nr_ids;
	struct tep_event *format; /* the tracepoint's format, if the file has it */

	bool was_unwound; /* 'perf bpf pack' has unwound its stack copies into its callchains */

	struct data_event *leader; /* the group leader, or the event itself if it is in no group */
	unsigned int nr_members;   /* in a leader: the group's size, including the leader */
	const char *group_name;
};

/* One sample ID. An event has an ID for each fd that was opened for it. */
struct event_id {
	struct data_event *event;
	u64 last_count; /* the previous counter value, with PERF_SAMPLE_READ */
};

struct data_events {
	VEC(struct data_event *) list;
	struct hash_map ids;	/* struct event_id, by sample ID */
	struct tep_handle *tep; /* holds the tracepoint formats; NULL if the file has none */
	struct arena arena;
};

/* Adds an event, copying @attr and @ids. Neither need be aligned. Returns 0 or -ENOMEM. */
int data_events__add(struct data_events *events, const void *attr, size_t attr_size,
		     const void *ids, size_t nr_ids);
/* Generates names for the events that the file leaves unnamed. Returns 0 or -ENOMEM. */
int data_events__name_rest(struct data_events *events);
void data_events__exit(struct data_events *events);

struct event_id *data_events__find_id(const struct data_events *events, u64 id);
/* Returns the field at @word in a kernel @record, or 0 if the record has no such field. */
static inline u64 record_word__read(struct record_word word, const union perf_event *record)
{
	size_t nr = record->header.size / sizeof(u64);
	size_t at = record->header.type == PERF_RECORD_SAMPLE ? word.in_sample : nr - word.from_end;

	return at && at < nr ? ((const u64 *)record)[at] : 0;
}

/* Returns the event that a kernel @record belongs to, or NULL if its ID is unknown. */
static inline struct data_event *data_events__of_record(const struct data_events *events,
							const union perf_event *record)
{
	struct data_event *first = events->list.items[0];
	u64 id = events->list.nr > 1 ? record_word__read(first->id_word, record) : 0;
	const struct event_id *found;

	/* Records that the recorder synthesizes have the ID 0. */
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

/*
 * Returns whether @event counts page faults. The address in such a sample is shown with a symbol.
 */
static inline bool data_event__counts_faults(const struct data_event *event)
{
	return data_event__is_software(event, PERF_COUNT_SW_PAGE_FAULTS) ||
	       data_event__is_software(event, PERF_COUNT_SW_PAGE_FAULTS_MIN) ||
	       data_event__is_software(event, PERF_COUNT_SW_PAGE_FAULTS_MAJ);
}

#endif
