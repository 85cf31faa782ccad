// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/firefox-tables.h"

#include "util/base/text.h"
#include "util/export/wall-clock.h"
#include "util/print/json.h"

/* The first version in which threads share a stack table. The profiler upgrades older versions. */
#define PROCESSED_VERSION 60
#define GECKO_VERSION	  32
#define RESOURCE_LIBRARY  "1"
#define MILLISECONDS	  6

const char *const firefox_marker_members[] = { "type", "cause", "innerWindowID", NULL };

struct tables {
	const struct playback *playback;
	const struct reader *reader;
	struct buf *out;
	struct hash_map libs; /* index in "libs", by dso */
};

static const char *format_of(const struct tables *tables, const struct data_event *event,
			     const struct tep_format_field *field)
{
	const enum unit unit =
		weights__unit_of_field(&tables->playback->analysis->weights, event, field);

	/* The profiler's number formats have the same names as our units. */
	return unit && field__is_number(field) && !(field->flags & TEP_FIELD_IS_POINTER) ?
		       unit__name(unit) :
		       "string";
}

static void add_schema(const struct tables *tables, const struct data_event *event)
{
	struct buf *out = tables->out, key = {}, label = {};

	put__text(out, "{");
	json__add_string(out, "name", event->name);
	put__text(out, "\"display\":[\"marker-chart\",\"marker-table\"],\"fields\":[");
	for (const struct tep_format_field *field = event->format ? event->format->format.fields :
								    NULL;
	     field; field = field->next) {
		buf__truncate(&key, 0);
		buf__printf(&key, "%s%s", field->name,
			    json__is_among(field->name, firefox_marker_members) ? "_" : "");
		put__text(out, "{");
		json__add_string(out, "key", buf__text(&key));
		json__add_string(out, "label", field->name);
		json__add_string(out, "format", format_of(tables, event, field));
		json__close(out, "},");
		/* A label template cannot refer to a member with a dot in its name. */
		if (!text__after(field->name, "__") && !strpbrk(field->name, ".{}"))
			buf__printf(&label, "%s%s={marker.data.%s}", label.len ? " " : "",
				    field->name, buf__text(&key));
	}
	json__close(out, "],");
	json__add_string(out, "tableLabel", buf__text(&label));
	json__add_string(out, "chartLabel", buf__text(&label));
	json__close(out, "},");
	out->failed |= key.failed || label.failed;
	buf__exit(&key);
	buf__exit(&label);
}

/* Returns the sampling interval in nanoseconds, which the profiler uses to draw samples. */
static u64 interval(const struct reader *reader)
{
	vec__for_each(event, &reader->events.list) {
		const struct perf_event_attr *attr = &(*event)->attr;

		if (attr->freq && attr->sample_freq && data_event__is_sampled(*event) &&
		    !data_event__is_software(*event, PERF_COUNT_SW_DUMMY))
			return NSEC_PER_SEC / attr->sample_freq ?: 1;
	}
	return NSEC_PER_MSEC;
}

static void add_meta(const struct tables *tables)
{
	static const char *const categories[][2] = {
		[CATEGORY_OTHER] = { "Other", "grey" },	    [CATEGORY_USER] = { "User", "yellow" },
		[CATEGORY_KERNEL] = { "Kernel", "orange" }, [CATEGORY_EVENT] = { "Event", "green" },
		[CATEGORY_OFF_CPU] = { "Off CPU", "blue" },
	};
	const struct playback *playback = tables->playback;
	const struct reader *reader = tables->reader;
	const char *host = reader__feature_string(reader, HEADER_HOSTNAME);
	struct buf *out = tables->out;

	buf__printf(
		out,
		"\"meta\":{\"version\":%d,\"preprocessedProfileVersion\":%d,\"processType\":0,"
		"\"importedFrom\":\"perf-bpf\",\"stackwalk\":1,\"symbolicated\":true,"
		"\"symbolicationNotSupported\":true,\"usesOnlyOneStackType\":true,"
		"\"sampleUnits\":{\"time\":\"ms\",\"eventDelay\":\"ms\",\"threadCPUDelta\":\"ns\"},"
		"\"sourceCodeIsNotOnSearchfox\":true,\"startTime\":",
		GECKO_VERSION, PROCESSED_VERSION);
	json__add_scaled(out, playback->first + reader__wall_clock_offset(reader, playback->last),
			 MILLISECONDS);
	put__text(out, "\"interval\":");
	json__add_scaled(out, interval(reader), MILLISECONDS);
	json__add_string(out, "product", *host ? host : reader->name);
	put__text(out, "\"categories\":[");
	for (size_t i = 0; i < ARRAY_SIZE(categories); i++)
		buf__printf(out,
			    "{\"name\":\"%s\",\"color\":\"%s\",\"subcategories\":[\"Other\"]},",
			    categories[i][0], categories[i][1]);
	json__close(out, "],\"markerSchema\":[");
	vec__for_each(event, &reader->events.list) {
		if (!data_event__is_sampled(*event))
			add_schema(tables, *event);
	}
	json__close(out, "]},\n");
}

static const struct dso *dso_of(const u32 *lib)
{
	return *(const struct dso *const *)hash_map__key(lib);
}

static void add_libs(struct tables *tables)
{
	const char *arch = reader__feature_string(tables->reader, HEADER_ARCH);
	struct buf *out = tables->out;

	put__text(out, "\"libs\":[");
	vec__for_each(callee, &tables->playback->tree.callees) {
		const struct dso *dso = (*callee)->dso;
		char hex[BUILD_ID_HEX_SIZE];
		bool added = false;
		u32 *lib = dso ? hash_map__findnew(&tables->libs, &dso, sizeof(dso), sizeof(*lib),
						   &added) :
				 NULL;

		out->failed |= dso && !lib;
		if (!added)
			continue;
		*lib = tables->libs.nr - 1;
		put__text(out, "{\"breakpadId\":\"\",");
		json__add_string(out, "arch", arch);
		json__add_string(out, "name", dso->short_name);
		json__add_string(out, "path", dso->path);
		json__add_string(out, "debugName", dso->short_name);
		json__add_string(out, "debugPath", dso->path);
		json__add_string(out, "codeId",
				 dso->build_id.size ? build_id__hex(&dso->build_id, hex) : NULL);
		json__close(out, "},");
	}
	json__close(out, "],\n");
}

static void add_string(struct buf *out, const char *text)
{
	escape__json(out, text, strlen(text));
	put__text(out, ",");
}

static void add_strings(const struct tables *tables)
{
	put__text(tables->out, "\"stringArray\":[");
	vec__for_each(event, &tables->reader->events.list)
		add_string(tables->out, (*event)->name);
	vec__for_each(callee, &tables->playback->tree.callees)
		add_string(tables->out, (*callee)->name);
	hash_map__for_each(u32, lib, &tables->libs)
		add_string(tables->out, dso_of(lib)->short_name);
	json__close(tables->out, "],\n");
}

/* Adds the column @name, with @nr cells that all hold @value. */
static void add_same(struct buf *out, const char *name, size_t nr, const char *value)
{
	buf__printf(out, "\"%s\":[", name);
	while (nr--) {
		put__text(out, value);
		put__text(out, ",");
	}
	json__close(out, "],");
}

/* Adds the column @name, with @nr cells that count up from @first. */
static void add_rising(struct buf *out, const char *name, size_t nr, size_t first)
{
	buf__printf(out, "\"%s\":[", name);
	while (nr--)
		json__add_scaled(out, first++, 0);
	json__close(out, "],");
}

/* Each callee becomes one row of funcTable and one row of frameTable. */
static void add_functions(const struct tables *tables)
{
	const struct call_tree *tree = &tables->playback->tree;
	const size_t nr_events = tables->reader->events.list.nr, nr = tree->callees.nr;
	struct buf *out = tables->out;

	put__text(out, "\"resourceTable\":{");
	add_rising(out, "lib", tables->libs.nr, 0);
	add_rising(out, "name", tables->libs.nr, nr_events + nr);
	add_same(out, "host", tables->libs.nr, "null");
	add_same(out, "type", tables->libs.nr, RESOURCE_LIBRARY);
	buf__printf(out, "\"length\":%zu},\n\"funcTable\":{\"resource\":[", tables->libs.nr);
	vec__for_each(callee, &tree->callees) {
		const u32 *lib =
			hash_map__find(&tables->libs, &(*callee)->dso, sizeof((*callee)->dso));

		buf__printf(out, "%d,", lib ? (int)*lib : -1);
	}
	json__close(out, "],");
	add_rising(out, "name", nr, nr_events);
	add_same(out, "isJS", nr, "false");
	add_same(out, "relevantForJS", nr, "false");
	add_same(out, "source", nr, "null");
	add_same(out, "lineNumber", nr, "null");
	add_same(out, "columnNumber", nr, "null");
	buf__printf(out, "\"length\":%zu},\n", nr);
}

static void add_frames(const struct tables *tables)
{
	const struct call_tree *tree = &tables->playback->tree;
	struct buf *out = tables->out;
	const size_t nr = tree->callees.nr;

	put__text(out, "\"frameTable\":{\"category\":[");
	vec__for_each(callee, &tree->callees)
		json__add_scaled(out, (*callee)->in_kernel ? CATEGORY_KERNEL : CATEGORY_USER, 0);
	json__close(out, "],\"inlineDepth\":[");
	vec__for_each(callee, &tree->callees)
		json__add_scaled(out, (*callee)->inlined, 0);
	json__close(out, "],");
	add_rising(out, "func", nr, 0);
	add_same(out, "subcategory", nr, "0");
	add_same(out, "address", nr, "-1");
	add_same(out, "nativeSymbol", nr, "null");
	add_same(out, "innerWindowID", nr, "null");
	add_same(out, "line", nr, "null");
	add_same(out, "column", nr, "null");
	buf__printf(out, "\"length\":%zu},\n", nr);
}

static int add_stacks(const struct playback *playback, struct text_stream *stream,
		      struct error *err)
{
	struct buf *out = &stream->buf;

	put__text(out, "\"stackTable\":{\"frame\":[");
	vec__for_each(call, &playback->tree.calls) {
		if (text_stream__step(stream, err))
			return error__code(err);
		json__add_scaled(out, call->callee, 0);
	}
	json__close(out, "],\"prefix\":[");
	vec__for_each(call, &playback->tree.calls) {
		if (text_stream__step(stream, err))
			return error__code(err);
		if (call->caller != NO_CALL)
			json__add_scaled(out, call->caller, 0);
		else
			put__text(out, "null,");
	}
	json__close(out, "],");
	buf__printf(out, "\"length\":%zu}", playback->tree.calls.nr);
	return 0;
}

int firefox__add_tables(const struct playback *playback, struct text_stream *stream,
			struct error *err)
{
	struct tables tables = { playback, playback->analysis->reader, .out = &stream->buf };
	int ret;

	add_meta(&tables);
	add_libs(&tables);
	put__text(
		tables.out,
		"\"shared\":{\"sources\":{\"id\":[],\"filename\":[],\"length\":0},\"nativeSymbols\":"
		"{\"libIndex\":[],\"address\":[],\"name\":[],\"functionSize\":[],\"length\":0},\n");
	add_strings(&tables);
	add_functions(&tables);
	add_frames(&tables);
	ret = add_stacks(playback, stream, err);
	put__text(tables.out, "},\n");
	hash_map__exit(&tables.libs);
	return ret;
}
