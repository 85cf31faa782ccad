// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/feature-write.h"

#include <string.h>
#include <unistd.h>

static size_t padded_size(const char *text)
{
	return round_up(strlen(text) + 1, PERF_DATA_NAME_ALIGN);
}

static void add_padded(struct buf *section, const char *text)
{
	buf__add(section, text, strlen(text));
	buf__add_zeroes(section, padded_size(text) - strlen(text));
}

void feature__add_string(struct buf *section, const char *text)
{
	buf__add_u32(section, padded_size(text));
	add_padded(section, text);
}

void feature__add_event_desc(struct buf *section, const written_events_t *events)
{
	buf__add_u32(section, events->nr);
	buf__add_u32(section, events->items[0].attr.size);
	vec__for_each(event, events) {
		buf__add(section, &event->attr, event->attr.size);
		buf__add_u32(section, event->ids.nr);
		feature__add_string(section, event->name);
		buf__add(section, event->ids.items, event->ids.nr * sizeof(u64));
	}
}

void feature__add_build_id(struct buf *section, const char *name, u16 cpumode, const u8 *id,
			   u8 size)
{
	struct perf_record_header_build_id entry = {
		.header.misc = cpumode | PERF_RECORD_MISC_BUILD_ID_SIZE,
		.header.size = sizeof(entry) + padded_size(name),
		.pid = -1, /* the host, not a guest */
		.size = size,
	};

	memcpy(entry.data, id, size);
	buf__add(section, &entry, sizeof(entry));
	add_padded(section, name);
}

static void add_sized(struct buf *section, const char *text)
{
	buf__add_u64(section, strlen(text));
	buf__add(section, text, strlen(text));
}

/*
 * Returns whether @event is the first in @events of its tracepoint system. With @and_id, returns
 * whether it is the first with its tracepoint ID.
 */
static bool is_first(const written_events_t *events, const struct written_event *event, bool and_id)
{
	for (const struct written_event *other = events->items; event->system && other < event;
	     other++) {
		if (other->system && (!and_id || other->attr.config == event->attr.config) &&
		    strcmp(other->system, event->system) == 0)
			return false;
	}
	return event->system;
}

static bool is_listed_under(const written_events_t *events, const struct written_event *event,
			    const char *system)
{
	return event->system && strcmp(event->system, system) == 0 && is_first(events, event, true);
}

static void add_system(struct buf *section, const written_events_t *events, const char *system)
{
	u32 nr = 0;

	vec__for_each(event, events)
		nr += is_listed_under(events, event, system);
	buf__add_string(section, system);
	buf__add_u32(section, nr);
	vec__for_each(event, events) {
		if (is_listed_under(events, event, system))
			add_sized(section, event->format);
	}
}

/* The layout is the start of a version 6 trace.dat file: see trace-cmd.dat.v6(5). */
void feature__add_tracing_data(struct buf *section, const written_events_t *events,
			       const struct tracing_files *files)
{
	const u8 little_endian_and_long_size[] = { 0, sizeof(long) };
	u32 nr_systems = 0;

	buf__add_string(section, "\x17\x08\x44tracing0.6");
	buf__add(section, little_endian_and_long_size, sizeof(little_endian_and_long_size));
	buf__add_u32(section, getpagesize());
	buf__add_string(section, "header_page");
	add_sized(section, files->header_page);
	buf__add_string(section, "header_event");
	add_sized(section, files->header_event);
	buf__add_u32(section, 0); /* ftrace's own formats: any in use are listed as a system */

	vec__for_each(event, events)
		nr_systems += is_first(events, event, false);
	buf__add_u32(section, nr_systems);
	vec__for_each(event, events) {
		if (is_first(events, event, false))
			add_system(section, events, event->system);
	}

	buf__add_u32(section, 0); /* kallsyms */
	buf__add_u32(section, strlen(files->printk_formats));
	buf__add(section, files->printk_formats, strlen(files->printk_formats));
	buf__add_u64(section, 0); /* saved command lines */
}

bool feature_sections__failed(const struct feature_sections *sections)
{
	for (int id = 0; id < HEADER_LAST_FEATURE; id++) {
		if (sections->of[id].failed)
			return true;
	}
	return sections->annexes.failed;
}

void feature_sections__exit(struct feature_sections *sections)
{
	buf__exit(&sections->annexes);
	for (int id = 0; id < HEADER_LAST_FEATURE; id++)
		buf__exit(&sections->of[id]);
}
