// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/preamble.h"

#include <string.h>

#include "util/data/annex.h"

#define RECORD_SIZE_MAX (UINT16_MAX & ~7)

_Static_assert(sizeof(struct perf_file_header) + sizeof(struct early_index) +
			       HEADER_LAST_FEATURE * sizeof(struct perf_file_section) <=
		       ANNEX_INDEX_OFFSET,
	       "the early index would run into that of the annexes");

static void align(struct buf *out)
{
	buf__add_zeroes(out, -out->len % sizeof(u64));
}

u64 feature_index__add(struct buf *out, const struct perf_file_section places[HEADER_LAST_FEATURE])
{
	u64 bits = 0;

	for (int id = 0; id < HEADER_LAST_FEATURE; id++) {
		if (!places[id].size)
			continue;
		buf__add(out, &places[id], sizeof(places[id]));
		bits |= 1ULL << id;
	}
	return bits;
}

static struct perf_file_section add_attrs(struct buf *out, const written_events_t *events)
{
	struct perf_file_section ids = { .offset = out->len }, attrs;

	vec__for_each(event, events)
		buf__add(out, event->ids.items, event->ids.nr * sizeof(u64));
	attrs.offset = out->len;
	vec__for_each(event, events) {
		ids.offset += ids.size;
		ids.size = event->ids.nr * sizeof(u64);
		buf__add(out, &event->attr, event->attr.size);
		buf__add(out, &ids, sizeof(ids));
	}
	attrs.size = out->len - attrs.offset;
	return attrs;
}

void preamble__for_file(struct buf *out, const written_events_t *events,
			const struct feature_sections *sections,
			struct perf_file_section places[HEADER_LAST_FEATURE])
{
	struct perf_file_header header = { .magic = PERF_DATA_MAGIC, .size = sizeof(header) };
	struct early_index early = { .magic = EARLY_INDEX_MAGIC };
	struct annex_index annexes = { .magic = ANNEX_MAGIC };
	struct buf index = {};

	buf__add_zeroes(out, ANNEX_INDEX_OFFSET + sizeof(annexes));
	header.attrs = add_attrs(out, events);
	header.attr_size = header.attrs.size / events->nr;
	for (int id = 0; id < HEADER_LAST_FEATURE; id++) {
		places[id] = (struct perf_file_section){ out->len, sections->of[id].len };
		buf__add(out, sections->of[id].data, sections->of[id].len);
		align(out);
	}
	annexes.early = (struct perf_file_section){ out->len, sections->annexes.len };
	buf__add(out, sections->annexes.data, sections->annexes.len);
	align(out);
	header.data.offset = out->len;
	early.features = feature_index__add(&index, places);

	out->failed |= index.failed;
	if (!out->failed) {
		char *at = mempcpy(out->data, &header, sizeof(header));

		memcpy(mempcpy(at, &early, sizeof(early)), buf__text(&index), index.len);
		memcpy(out->data + ANNEX_INDEX_OFFSET, &annexes, sizeof(annexes));
	}
	buf__exit(&index);
}

/* Appends a record made of @head, @body and padding. Returns false if it would be too big. */
static bool add_record(struct buf *out, u32 type, const void *head, size_t head_len,
		       const void *body, size_t body_len)
{
	size_t size = round_up(sizeof(struct perf_event_header) + head_len + body_len, sizeof(u64));
	struct perf_event_header header = { .type = type, .size = size };

	if (size > RECORD_SIZE_MAX)
		return false;
	buf__add(out, &header, sizeof(header));
	buf__add(out, head, head_len);
	buf__add(out, body, body_len);
	align(out);
	return true;
}

static void add_feature_record(struct buf *out, u64 id, const struct buf *section)
{
	/* Only a huge command line or EVENT_DESC is too big, and readers can do without either. */
	add_record(out, PERF_RECORD_HEADER_FEATURE, &id, sizeof(id), section->data, section->len);
}

int preamble__for_pipe(struct buf *out, const written_events_t *events,
		       const struct feature_sections *sections)
{
	const struct perf_pipe_header header = { PERF_DATA_MAGIC, sizeof(header) };
	const struct buf *tracing = &sections->of[HEADER_TRACING_DATA];

	buf__add(out, &header, sizeof(header));
	vec__for_each(event, events) {
		if (!add_record(out, PERF_RECORD_HEADER_ATTR, &event->attr, event->attr.size,
				event->ids.items, event->ids.nr * sizeof(u64)))
			return -E2BIG;
	}
	for (int id = HEADER_TRACING_DATA + 1; id < HEADER_LAST_FEATURE; id++) {
		if (sections->of[id].len)
			add_feature_record(out, id, &sections->of[id]);
	}
	/*
	 * perf ends the features with an empty one, numbered one past the last that it knows. We
	 * omit that marker because no number suits every reader: an older perf refuses it, and a
	 * newer perf parses it as a real feature.
	 */
	if (tracing->len) {
		/* The data follows its record, and is not counted in that record's size. */
		const u32 size_and_pad[] = { round_up(tracing->len, sizeof(u64)), 0 };

		add_record(out, PERF_RECORD_HEADER_TRACING_DATA, size_and_pad, sizeof(size_and_pad),
			   NULL, 0);
		buf__add(out, tracing->data, tracing->len);
		align(out);
	}
	vec__for_each(event, events) {
		const u64 type_and_id[] = { PERF_EVENT_UPDATE__NAME,
					    event->ids.nr ? event->ids.items[0] : 0 };

		add_record(out, PERF_RECORD_EVENT_UPDATE, type_and_id, sizeof(type_and_id),
			   event->name, strlen(event->name) + 1);
	}
	annex__add_records(out, &sections->annexes);
	return 0;
}
