// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/pprof.h"

#include <ctype.h>
#include <stdio.h>
#include <zlib.h>

#include "util/base/put.h"
#include "util/export/protobuf.h"
#include "util/export/wall-clock.h"
#include "util/print/escape.h"
#include "util/print/flames.h"
#include "util/sym/demangle.h"

#define GZIP_WINDOW (MAX_WBITS + 16)
#define ZLIB_MEMORY 8

/* Field numbers in profile.proto. The ID is field 1 of Mapping, Location and Function. */
enum {
	FIELD_ID = 1,
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING_TABLE = 6,
	PROFILE_TIME_NANOS = 9,
	PROFILE_DURATION_NANOS = 10,
	PROFILE_PERIOD_TYPE = 11,
	PROFILE_PERIOD = 12,
	PROFILE_DEFAULT_SAMPLE_TYPE = 14,
	VALUE_TYPE_TYPE = 1,
	VALUE_TYPE_UNIT = 2,
	SAMPLE_LOCATION_ID = 1,
	SAMPLE_VALUE = 2,
	SAMPLE_LABEL = 3,
	LABEL_KEY = 1,
	LABEL_STR = 2,
	LABEL_NUM = 3,
	LABEL_NUM_UNIT = 4,
	MAPPING_MEMORY_LIMIT = 3,
	MAPPING_FILENAME = 5,
	MAPPING_BUILD_ID = 6,
	MAPPING_HAS_FUNCTIONS = 7,
	LOCATION_MAPPING_ID = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,
	LINE_FUNCTION_ID = 1,
	LINE_LINE = 2,
	FUNCTION_NAME = 2,
	FUNCTION_FILENAME = 4,
};

/* A sample type: one event, merged over all the recordings that have it. */
struct pprof_type {
	u64 id;		     /* starts at 1 */
	u64 name, unit_name; /* indexes into the string table */
	enum unit unit;
	bool has_samples; /* until it has, @unit may be wrong */
};

/* The state of pprof__add() for one recording. */
struct adding {
	struct pprof *pprof;
	struct profile profile;
	struct sort_keys keys;
	bool inlines;
	struct hash_map by_frame; /* location IDs, by frame */
	struct buf text, sample, list, label, location, line, inner;
};

/*
 * Interns @message in @table and empties it. On failure, sets @pprof->failed and returns a dummy.
 */
static struct pprof_item *keep(struct pprof *pprof, struct hash_map *table, struct buf *message)
{
	bool added = false;
	struct pprof_item *item =
		hash_map__findnew(table, buf__text(message), message->len, sizeof(*item), &added);

	if (added)
		*item = (struct pprof_item){ .id = table->nr, .size = message->len };
	pprof->failed |= !item || message->failed;
	buf__truncate(message, 0);
	return item ?: &pprof->nothing;
}

/* Returns the index of @text, escaped: pprof needs UTF-8, and prints it to terminals unchanged. */
static u64 string(struct adding *adding, const char *text)
{
	escape__plain(&adding->text, text);
	return keep(adding->pprof, &adding->pprof->strings, &adding->text)->id - 1;
}

static u64 function_id(struct adding *adding, const char *name, const char *file)
{
	protobuf__add_number(&adding->inner, FUNCTION_NAME, string(adding, name));
	protobuf__add_number(&adding->inner, FUNCTION_FILENAME, string(adding, file ?: ""));
	return keep(adding->pprof, &adding->pprof->functions, &adding->inner)->id;
}

/* Every mapping starts at 0, so that an address is an offset in its file. */
static u64 mapping_id(struct adding *adding, const struct dso *dso, u64 address)
{
	struct buf *message = &adding->inner;
	char hex[BUILD_ID_HEX_SIZE];
	struct pprof_item *mapping;

	protobuf__add_number(message, MAPPING_FILENAME,
			     string(adding, dso ? dso->path : "[unknown]"));
	if (dso && dso->build_id.size)
		protobuf__add_number(message, MAPPING_BUILD_ID,
				     string(adding, build_id__hex(&dso->build_id, hex)));
	/*
	 * Without has_functions, pprof would look for the file and symbolize the addresses again.
	 */
	protobuf__add_number(message, MAPPING_HAS_FUNCTIONS, true);
	mapping = keep(adding->pprof, &adding->pprof->mappings, message);
	mapping->value = max(mapping->value, address + (address < UINT64_MAX));
	return mapping->id;
}

static void add_line(struct adding *adding, const struct function *outermost,
		     const struct source_frame *source)
{
	char room[FUNCTION_LABEL_ROOM];
	char *plain = source->function ? demangle(source->function, false) : NULL;
	const char *name = plain ?: source->function ?: function__label(outermost, room);

	protobuf__add_number(&adding->line, LINE_FUNCTION_ID,
			     function_id(adding, name, source->file));
	protobuf__add_number(&adding->line, LINE_LINE, source->file ? source->line : 0);
	protobuf__move(&adding->location, LOCATION_LINE, &adding->line);
	free(plain);
}

/* A return address may be on the next line, or past the end of an inlined function. */
static int find_lines(const struct frame *frame, bool is_return, struct source_frame *found)
{
	const struct frame call = { .function = frame->function, .mapped = frame->mapped - 1 };
	int nr = is_return && frame->offset ? frame__source(&call, found) : 0;

	return nr < 0 || (nr && found->file) ? nr : frame__source(frame, found);
}

static u64 add_location(struct adding *adding, const struct frame *frame, bool is_return)
{
	struct source_frame found[SOURCE_MAX_FRAMES];
	int nr = frame->function->name ? find_lines(frame, is_return, found) : 0;

	adding->pprof->failed |= nr < 0;
	if (nr <= 0) {
		*found = (struct source_frame){};
		nr = 1;
	}
	protobuf__add_number(&adding->location, LOCATION_MAPPING_ID,
			     mapping_id(adding, frame->function->dso, frame->mapped));
	protobuf__add_number(&adding->location, LOCATION_ADDRESS, frame->mapped);
	for (int i = adding->inlines ? 0 : nr - 1; i < nr; i++)
		add_line(adding, frame->function, &found[i]);
	return keep(adding->pprof, &adding->pprof->locations, &adding->location)->id;
}

static void add_stack(struct adding *adding, const struct tally_key *key)
{
	char level = 0;

	for (u32 i = 0; i < tally_key__depth(key); i++) {
		const struct frame *frame = tally_key__frame(key, i);
		/* Only the first kernel frame and the first user frame are not return addresses. */
		const u64 place[] = { (uintptr_t)frame, frame->function->level == level };
		u64 *id = hash_map__findnew(&adding->by_frame, place, sizeof(place), sizeof(*id),
					    NULL);

		if (id && !*id)
			*id = add_location(adding, frame, place[1]);
		adding->pprof->failed |= !id;
		protobuf__add_element(&adding->list, id ? *id : 0);
		level = frame->function->level;
	}
	protobuf__move(&adding->sample, SAMPLE_LOCATION_ID, &adding->list);
}

static void add_label(struct adding *adding, const char *name, const char *text)
{
	if (!*text)
		return;
	protobuf__add_number(&adding->label, LABEL_KEY, string(adding, name));
	protobuf__add_number(&adding->label, LABEL_STR, string(adding, text));
	protobuf__move(&adding->sample, SAMPLE_LABEL, &adding->label);
}

static void add_id_label(struct adding *adding, const char *name, s32 id)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", id);
	add_label(adding, name, text);
}

/* A field with a unit becomes a numeric label, so that pprof can filter by a range of values. */
static void add_field_label(struct adding *adding, const struct data_event *event,
			    const struct tep_format_field *field, const struct sort_value *value)
{
	const enum unit unit =
		field__is_number(field) && value->len ?
			weights__unit_of_field(&adding->profile.analysis->weights, event, field) :
			UNIT_NONE;

	if (!unit) {
		add_label(adding, field->name, value->text);
		return;
	}
	protobuf__add_number(&adding->label, LABEL_KEY, string(adding, field->name));
	protobuf__add_number(
		&adding->label, LABEL_NUM,
		payload__number(value->bytes, value->len, field->flags & TEP_FIELD_IS_SIGNED));
	protobuf__add_number(&adding->label, LABEL_NUM_UNIT, string(adding, unit__name(unit)));
	protobuf__move(&adding->sample, SAMPLE_LABEL, &adding->label);
}

static void add_labels(struct adding *adding, const struct tally_key *tally)
{
	const struct analysis *analysis = adding->profile.analysis;

	add_label(adding, "host", reader__feature_string(analysis->reader, HEADER_HOSTNAME));
	add_label(adding, "comm", tally->comm);
	for (int i = 0; i < adding->keys.nr; i++) {
		const struct sort_key *key = &adding->keys.keys[i];

		if (key->kind == SORT_THREAD) {
			add_id_label(adding, "pid",
				     machine__find_thread(&analysis->machine, tally->tid)->pid);
			add_id_label(adding, "tid", tally->tid);
		} else if (key->kind == SORT_CPU) {
			add_id_label(adding, "cpu", tally->cpu);
		} else if (key->kind == SORT_TRACE) {
			add_label(adding, "trace", tally->values[i]->text);
		} else if (key->kind == SORT_FIELD && sort_key__applies(key, tally->event)) {
			add_field_label(adding, tally->event, key->fields[tally->event->index],
					tally->values[i]);
		}
	}
}

/*
 * The type's name keeps only letters and digits, with "_" for the rest. Profile servers put it into
 * IDs and metric names, where "-" and ":" are special.
 */
static int add_type(struct adding *adding, const struct data_event *event, u64 *id,
		    struct error *err)
{
	const enum unit unit = weights__unit(&adding->profile.analysis->weights, event);
	const bool has_samples = adding->profile.totals[event->index].count;
	struct pprof_type *type;
	bool added;
	u64 name;

	for (const char *p = event->name; *p; p++)
		buf__add(&adding->text, isalnum((u8)*p) ? p : "_", 1);
	name = keep(adding->pprof, &adding->pprof->strings, &adding->text)->id - 1;
	type = hash_map__findnew(&adding->pprof->types, &name, sizeof(name), sizeof(*type), &added);
	if (!type)
		return error__nomem(err);
	if (has_samples && type->has_samples && type->unit != unit) {
		error__set(err, EINVAL, "the weights of %s are in %s here, and in %s before",
			   event->name, unit__name(unit), unit__name(type->unit));
		return error__hint(err, "--weight names a field for all");
	}
	if (!type->has_samples)
		*type = (struct pprof_type){ added ? adding->pprof->types.nr : type->id, name,
					     string(adding, unit__name(unit)), unit, has_samples };
	*id = type->id;
	return 0;
}

static void add_times(struct pprof *pprof, const struct reader *reader)
{
	struct cursor cur = reader__feature(reader, HEADER_SAMPLE_TIME);
	const u64 first = cursor__u64(&cur), last = cursor__u64(&cur);
	const u64 offset = reader__wall_clock_offset(reader, last);

	if (!pprof->start || first + offset < pprof->start)
		pprof->start = first + offset;
	pprof->end = max(pprof->end, max(first, last) + offset);
}

/* Adds the executable's mapping first, because pprof takes the first mapping for the program. */
static void add_program(struct adding *adding)
{
	hash_map__for_each(const struct tally, tally, &adding->profile.tallies) {
		for (u32 i = 0; i < tally_key__depth(tally->key); i++) {
			const struct dso *dso = tally_key__frame(tally->key, i)->function->dso;

			if (dso && dso->kind == DSO_FILE && !strstr(dso->short_name, ".so")) {
				mapping_id(adding, dso, 0);
				return;
			}
		}
	}
}

/*
 * A sample's key starts with its type ID. Its list of values is encoded later, because that needs
 * an entry for every type, and another recording may add types.
 */
static int add_profile(struct adding *adding, struct error *err)
{
	const struct reader *reader = adding->profile.analysis->reader;
	const struct weights *weights = &adding->profile.analysis->weights;
	struct pprof *pprof = adding->pprof;
	u64 *types = calloc(reader->events.list.nr, sizeof(*types));

	if (!types)
		return error__nomem(err);
	string(adding, "");
	add_program(adding);
	vec__for_each(event, &reader->events.list) {
		if (data_event__is_software(*event, PERF_COUNT_SW_DUMMY) ||
		    (weights->chosen.fields && !weights__field(weights, *event)))
			continue;
		if (add_type(adding, *event, &types[(*event)->index], err)) {
			free(types);
			return error__code(err);
		}
	}
	hash_map__for_each(const struct tally, tally, &adding->profile.tallies) {
		buf__add_u64(&adding->sample, types[tally->key->event->index]);
		add_stack(adding, tally->key);
		add_labels(adding, tally->key);
		keep(pprof, &pprof->samples, &adding->sample)->value += tally->weight.period;
	}
	add_times(pprof, reader);
	free(types);
	return pprof->failed ? error__nomem(err) : 0;
}

static int parse_labels(struct sort_keys *keys, const char *labels, const struct reader *reader,
			struct error *err)
{
	keys->option = "--label";
	if (labels && sort_keys__parse(keys, labels, reader, err))
		return error__code(err);
	if (sort_keys__have(keys, SORT_DSO) || sort_keys__have(keys, SORT_SYM) ||
	    sort_keys__have(keys, SORT_SRCLINE))
		return error__set(err, EINVAL,
				  "--label: dso, sym and srcline are in each stack already");
	return 0;
}

int pprof__add(struct pprof *pprof, struct analysis *analysis, const char *labels, bool inlines,
	       struct error *err)
{
	struct adding adding = { pprof, .inlines = inlines, .profile.by_address = true };
	struct buf *const bufs[] = { &adding.text,     &adding.sample, &adding.list, &adding.label,
				     &adding.location, &adding.line,   &adding.inner };
	int ret = parse_labels(&adding.keys, labels, analysis->reader, err);

	ret = ret ?: profile__read(&adding.profile, analysis, &adding.keys, err);
	ret = ret ?: add_profile(&adding, err);
	for (size_t i = 0; i < ARRAY_SIZE(bufs); i++)
		buf__exit(bufs[i]);
	hash_map__exit(&adding.by_frame);
	profile__exit(&adding.profile);
	sort_keys__exit(&adding.keys);
	return ret;
}

static void encode_table(const struct hash_map *table, u32 field, struct buf *out)
{
	struct buf message = {};

	hash_map__for_each(const struct pprof_item, item, table) {
		if (field != PROFILE_STRING_TABLE)
			protobuf__add_number(&message, FIELD_ID, item->id);
		if (field == PROFILE_MAPPING)
			protobuf__add_number(&message, MAPPING_MEMORY_LIMIT, item->value);
		buf__add(&message, hash_map__key(item), item->size);
		protobuf__move(out, field, &message);
	}
	buf__exit(&message);
}

static void encode_samples(const struct pprof *pprof, struct buf *out)
{
	struct buf message = {}, values = {};

	hash_map__for_each(const struct pprof_item, sample, &pprof->samples) {
		const u64 *type = hash_map__key(sample);

		buf__add(&message, type + 1, sample->size - sizeof(*type));
		for (u64 id = 1; id <= pprof->types.nr; id++)
			protobuf__add_element(
				&values, id == *type ? min_t(u64, sample->value, INT64_MAX) : 0);
		protobuf__move(&message, SAMPLE_VALUE, &values);
		protobuf__move(out, PROFILE_SAMPLE, &message);
	}
	buf__exit(&message);
	buf__exit(&values);
}

static void encode_type(const struct pprof_type *type, u32 field, struct buf *out)
{
	struct buf message = {};

	protobuf__add_number(&message, VALUE_TYPE_TYPE, type->name);
	protobuf__add_number(&message, VALUE_TYPE_UNIT, type->unit_name);
	protobuf__move(out, field, &message);
	buf__exit(&message);
}

static void encode(const struct pprof *pprof, struct buf *out)
{
	const struct pprof_type *first = pprof->types.first, *shown = first;

	hash_map__for_each(const struct pprof_type, type, &pprof->types) {
		encode_type(type, PROFILE_SAMPLE_TYPE, out);
		shown = !shown->has_samples && type->has_samples ? type : shown;
	}
	encode_samples(pprof, out);
	encode_table(&pprof->mappings, PROFILE_MAPPING, out);
	encode_table(&pprof->locations, PROFILE_LOCATION, out);
	encode_table(&pprof->functions, PROFILE_FUNCTION, out);
	encode_table(&pprof->strings, PROFILE_STRING_TABLE, out);
	protobuf__add_number(out, PROFILE_TIME_NANOS, pprof->start);
	protobuf__add_number(out, PROFILE_DURATION_NANOS, pprof->end - pprof->start);
	if (!first)
		return;
	encode_type(first, PROFILE_PERIOD_TYPE, out);
	protobuf__add_number(out, PROFILE_PERIOD, 1);
	protobuf__add_number(out, PROFILE_DEFAULT_SAMPLE_TYPE, shown->name);
}

static int add_gzipped(struct buf *out, const struct buf *plain, struct error *err)
{
	z_stream stream = { .next_in = (Bytef *)plain->data, .avail_in = plain->len };
	int ret;

	if (plain->len > INT32_MAX)
		return error__set(err, EFBIG,
				  "the profile has over 2 GiB, which no protocol buffer may");
	if (plain->failed || deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW,
					  ZLIB_MEMORY, Z_DEFAULT_STRATEGY) != Z_OK)
		return error__nomem(err);
	stream.avail_out = deflateBound(&stream, plain->len);
	stream.next_out = (Bytef *)buf__reserve(out, stream.avail_out);
	ret = stream.next_out && deflate(&stream, Z_FINISH) == Z_STREAM_END ? 0 : error__nomem(err);
	if (!ret)
		buf__commit(out, stream.total_out);
	deflateEnd(&stream);
	return ret;
}

int pprof__write(struct pprof *pprof, struct text_stream *out, struct error *err)
{
	struct buf plain = {};
	int ret;

	encode(pprof, &plain);
	ret = add_gzipped(&out->buf, &plain, err);
	buf__exit(&plain);
	return ret;
}

void pprof__exit(struct pprof *pprof)
{
	struct hash_map *const tables[] = { &pprof->strings,   &pprof->types,	  &pprof->mappings,
					    &pprof->functions, &pprof->locations, &pprof->samples };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		hash_map__exit(tables[i]);
}
