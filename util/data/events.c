// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/events.h"

#include <stdio.h>
#include <string.h>

#include <event-parse.h>

#include "util/spec/event-names.h"

/*
 * Returns the position of @field. @before has the fields that precede it in a sample, and @after
 * those that follow it in the sample_id of other records.
 */
static struct record_word place_word(const struct perf_event_attr *attr, u64 field, u64 before,
				     u64 after)
{
	struct record_word word = {};

	if (!(attr->sample_type & field))
		return word;
	word.in_sample = 1 + __builtin_popcountll(attr->sample_type & before);
	if (attr->sample_id_all)
		word.from_end = 1 + __builtin_popcountll(attr->sample_type & after);
	return word;
}

static void place_words(struct data_event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const u64 ahead_of_time = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	const u64 after_id = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;

	event->nr_leading_words = __builtin_popcountll(attr->sample_type & SAMPLE_LEADING_FIELDS);
	event->tid_word = place_word(attr, PERF_SAMPLE_TID, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP,
				     PERF_SAMPLE_TIME | PERF_SAMPLE_ID | after_id);
	event->time_word =
		place_word(attr, PERF_SAMPLE_TIME, ahead_of_time, PERF_SAMPLE_ID | after_id);
	if (data_event__has(event, PERF_SAMPLE_IDENTIFIER))
		event->id_word = place_word(attr, PERF_SAMPLE_IDENTIFIER, 0, 0);
	else
		event->id_word =
			place_word(attr, PERF_SAMPLE_ID,
				   ahead_of_time | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR, after_id);
}

int data_events__add(struct data_events *events, const void *attr, size_t attr_size,
		     const void *ids, size_t nr_ids)
{
	struct data_event *event = arena__alloc(&events->arena, sizeof(*event));

	if (!event)
		return -ENOMEM;
	memcpy(&event->attr, attr, min(attr_size, sizeof(event->attr)));
	event->index = events->list.nr;
	place_words(event);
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
	u64 config = event->attr.config;
	u32 type = event->attr.type;
	const char *known = event_name__spellings(type, config);

	if (event->format)
		snprintf(name, size, "%s:%s", event->format->system, event->format->name);
	else if (known)
		snprintf(name, size, "%.*s", (int)strcspn(known, " "), known);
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
	tep_free(events->tep);
	vec__exit(&events->list);
	hash_map__exit(&events->ids);
	arena__exit(&events->arena);
}

struct event_id *data_events__find_id(const struct data_events *events, u64 id)
{
	return hash_map__find(&events->ids, &id, sizeof(id));
}
