// SPDX-License-Identifier: GPL-2.0-only
#include "util/annex/packed.h"

#include <limits.h>
#include <stdio.h>

#define NO_STRING UINT32_MAX
#define KEY_SIZE  (PATH_MAX + 64)

static void add_string(struct packed_writer *writer, const char *text)
{
	bool added = false;
	u32 *offset = text ? hash_map__findnew(&writer->offsets, text, strlen(text),
					       sizeof(*offset), &added) :
			     NULL;

	if (added) {
		*offset = writer->strings.len;
		buf__add_string(&writer->strings, text);
	}
	writer->dsos.failed |= text && !offset;
	buf__add_u32(&writer->dsos, offset ? *offset : NO_STRING);
}

void packed_writer__add_event(struct packed_writer *writer, u32 index)
{
	buf__add_u32(&writer->events, index);
}

void packed_writer__add_dso(struct packed_writer *writer, struct packed_id id, u32 lack,
			    bool is_python, u64 nr_places)
{
	buf__add_u32(&writer->dsos, id.kind);
	annex__add_bytes(&writer->dsos, id.tag->data, id.tag->size);
	buf__add_string(&writer->dsos, id.path);
	buf__add_u32(&writer->dsos, lack);
	buf__add_u32(&writer->dsos, is_python);
	buf__add_u64(&writer->dsos, nr_places);
}

void packed_writer__add_place(struct packed_writer *writer, const struct packed_place *place)
{
	buf__add_u64(&writer->dsos, place->mapped);
	add_string(writer, place->symbol);
	buf__add_u64(&writer->dsos, place->start);
	buf__add_u64(&writer->dsos, place->offset);
	buf__add_u32(&writer->dsos, place->nr_frames);
	for (u32 i = 0; i < place->nr_frames; i++) {
		add_string(writer, place->frames[i].function);
		add_string(writer, place->frames[i].file);
		buf__add_u32(&writer->dsos, place->frames[i].line);
	}
}

void packed_writer__finish(struct packed_writer *writer, struct buf *annexes)
{
	struct buf *const parts[] = { &writer->events, &writer->strings, &writer->dsos };
	struct buf body = {};

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		annex__add_bytes(&body, parts[i]->data, parts[i]->len);
		body.failed |= parts[i]->failed;
		buf__exit(parts[i]);
	}
	annex__add(annexes, ANNEX_PACKED, &body);
	buf__exit(&body);
	hash_map__exit(&writer->offsets);
}

struct reading {
	struct packed_names *names;
	struct data_events *events;
	struct cursor strings; /* a NUL-terminated copy that outlives the annex */
};

static size_t make_key(char key[KEY_SIZE], struct packed_id id)
{
	char hex[BUILD_ID_HEX_SIZE];

	snprintf(key, KEY_SIZE, "%u %s %s", id.kind, build_id__hex(id.tag, hex), id.path);
	return strlen(key);
}

static const char *take_string(const struct reading *reading, struct cursor *cur)
{
	const u32 offset = cursor__u32(cur);

	cur->failed |= offset != NO_STRING && offset >= reading->strings.left;
	return offset == NO_STRING || cur->failed ? NULL : reading->strings.at + offset;
}

static int read_place(const struct reading *reading, struct packed_dso *dso, struct cursor *cur)
{
	struct packed_place place = { .mapped = cursor__u64(cur) }, *kept;
	struct source_frame frames[SOURCE_MAX_FRAMES];

	place.symbol = take_string(reading, cur);
	place.start = cursor__u64(cur);
	place.offset = cursor__u64(cur);
	place.nr_frames = cursor__u32(cur);
	cur->failed |= place.nr_frames > SOURCE_MAX_FRAMES;
	for (u32 i = 0; i < place.nr_frames && !cur->failed; i++) {
		frames[i].function = take_string(reading, cur);
		frames[i].file = take_string(reading, cur);
		frames[i].line = cursor__u32(cur);
	}
	if (cur->failed)
		return 0;
	place.frames =
		arena__copy(&reading->names->arena, frames, place.nr_frames * sizeof(*frames));
	kept = hash_map__findnew(&dso->places, &place.mapped, sizeof(place.mapped), sizeof(*kept),
				 NULL);
	if (!place.frames || !kept)
		return -ENOMEM;
	*kept = place;
	return 0;
}

static int read_dso(const struct reading *reading, struct cursor *cur)
{
	struct build_id tag = {};
	struct packed_id id = { .kind = cursor__u32(cur), .tag = &tag };
	const struct cursor bytes = annex__take_bytes(cur);
	struct packed_dso *dso;
	char key[KEY_SIZE];
	int ret = 0;

	if (bytes.left)
		build_id__init(&tag, bytes.at, bytes.left);
	id.path = cursor__cstring(cur);
	dso = hash_map__findnew(&reading->names->dsos, key, make_key(key, id), sizeof(*dso), NULL);
	if (!dso)
		return -ENOMEM;
	dso->lack = cursor__u32(cur);
	dso->is_python = cursor__u32(cur);
	for (u64 left = cursor__u64(cur); !ret && left && !cur->failed; left--)
		ret = read_place(reading, dso, cur);
	return ret;
}

static int read_body(struct cursor *body, void *arg)
{
	struct reading *reading = arg;
	struct cursor events = annex__take_bytes(body);
	const struct cursor strings = annex__take_bytes(body);
	struct cursor dsos = annex__take_bytes(body);
	const char *copy = arena__copy(&reading->names->arena, strings.at ?: "", strings.left);
	int ret = copy ? 0 : -ENOMEM;

	reading->strings = cursor__new(copy, strings.left);
	while (events.left) {
		const u32 index = cursor__u32(&events);

		events.failed |= index >= reading->events->list.nr;
		if (!events.failed)
			reading->events->list.items[index]->was_unwound = true;
	}
	while (!ret && dsos.left && !dsos.failed)
		ret = read_dso(reading, &dsos);
	body->failed |= events.failed || dsos.failed;
	reading->names->found = true;
	return ret;
}

int packed_names__read(struct packed_names *names, struct reader *reader)
{
	return reader__for_each_annex(
		reader, ANNEX_PACKED, read_body,
		&(struct reading){ .names = names, .events = &reader->events });
}

const struct packed_dso *packed_names__find(const struct packed_names *names, struct packed_id id)
{
	char key[KEY_SIZE];

	return hash_map__find(&names->dsos, key, make_key(key, id));
}

const struct packed_place *packed_dso__find(const struct packed_dso *dso, u64 mapped)
{
	return dso ? hash_map__find(&dso->places, &mapped, sizeof(mapped)) : NULL;
}

void packed_names__exit(struct packed_names *names)
{
	hash_map__for_each(struct packed_dso, dso, &names->dsos)
		hash_map__exit(&dso->places);
	hash_map__exit(&names->dsos);
	arena__exit(&names->arena);
}
