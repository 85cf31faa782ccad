// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/events.h"

#include <stdio.h>
#include <string.h>

#include <event-parse.h>

#define LEADING_FIELDS                                                                  \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |  \
	 PERF_SAMPLE_PERIOD)

int data_events__add(struct data_events *events, const void *attr, size_t attr_size,
		     const void *ids, size_t nr_ids)
{
	struct data_event *event = arena__alloc(&events->arena, sizeof(*event));

	if (!event)
		return -ENOMEM;
	memcpy(&event->attr, attr, min(attr_size, sizeof(event->attr)));
	event->index = events->list.nr;
	event->nr_leading_words = __builtin_popcountll(event->attr.sample_type & LEADING_FIELDS);
	event->leader = event;
	event->nr_members = 1;
	event->nr_ids = nr_ids;
	event->ids = arena__copy(&events->arena, ids, nr_ids * sizeof(u64));
	if (!event->ids)
		return -ENOMEM;
	for (size_t i = 0; i < nr_ids; i++) {
		struct event_id *id = hash_map__findnew(&events->ids, &event->ids[i], sizeof(u64),
							sizeof(*id), NULL);

		if (!id)
			return -ENOMEM;
		id->event = event;
	}
	return vec__append(&events->list, event);
}

static void make_name(const struct data_event *event, char *name, size_t size)
{
	static const char *const hardware[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",	    "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",	    "bpf-output",
	};
	u64 config = event->attr.config;
	u32 type = event->attr.type;

	if (event->format)
		snprintf(name, size, "%s:%s", event->format->system, event->format->name);
	else if (type == PERF_TYPE_HARDWARE && config < ARRAY_SIZE(hardware))
		snprintf(name, size, "%s", hardware[config]);
	else if (type == PERF_TYPE_SOFTWARE && config < ARRAY_SIZE(software))
		snprintf(name, size, "%s", software[config]);
	else if (type == PERF_TYPE_TRACEPOINT)
		snprintf(name, size, "tracepoint:%" PRIu64, config);
	else
		snprintf(name, size, "%u:%#" PRIx64, type, config);
}

int data_events__name_rest(struct data_events *events)
{
	vec__for_each(pos, &events->list) {
		char name[256];

		if ((*pos)->name)
			continue;
		make_name(*pos, name, sizeof(name));
		(*pos)->name = arena__strdup(&events->arena, name);
		if (!(*pos)->name)
			return -ENOMEM;
	}
	return 0;
}

void data_events__exit(struct data_events *events)
{
	vec__exit(&events->list);
	hash_map__exit(&events->ids);
	arena__exit(&events->arena);
}

struct event_id *data_events__find_id(const struct data_events *events, u64 id)
{
	return hash_map__find(&events->ids, &id, sizeof(id));
}

/* Not __builtin_popcountll(), which is a call unless the build asks for a newer CPU. */
static inline size_t count_bits(u64 bits)
{
	size_t nr = 0;

	for (; bits; bits &= bits - 1)
		nr++;
	return nr;
}

/*
 * A sample starts with its identifying words, and other records end with theirs. Returns the one
 * that comes after the fields @before in a sample, and ahead of the fields @after elsewhere.
 */
static inline u64 identifying_word(const struct data_event *event, const union perf_event *record,
				   u64 before, u64 after)
{
	size_t nr = record->header.size / sizeof(u64), at;

	if (record->header.type == PERF_RECORD_SAMPLE)
		at = 1 + count_bits(event->attr.sample_type & before);
	else if (event->attr.sample_id_all)
		at = nr - 1 - count_bits(event->attr.sample_type & after);
	else
		return 0;
	return at && at < nr ? ((const u64 *)record)[at] : 0;
}

struct data_event *data_events__of_record(const struct data_events *events,
					  const union perf_event *record)
{
	struct data_event *first = events->list.items[0];
	const struct event_id *found;
	u64 id = 0;

	if (events->list.nr == 1)
		return first;
	if (data_event__has(first, PERF_SAMPLE_IDENTIFIER))
		id = identifying_word(first, record, 0, 0);
	else if (data_event__has(first, PERF_SAMPLE_ID))
		id = identifying_word(first, record,
				      PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
					      PERF_SAMPLE_ADDR,
				      PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
	/* The records that a recorder makes up have the ID 0. */
	if (!id)
		return first;
	found = data_events__find_id(events, id);
	return found ? found->event : NULL;
}

u64 data_event__record_time(const struct data_event *event, const union perf_event *record)
{
	if (!data_event__has(event, PERF_SAMPLE_TIME))
		return 0;
	return identifying_word(
		event, record, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID,
		PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
}
