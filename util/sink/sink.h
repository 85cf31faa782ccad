/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sink takes what is drained from the rings, and makes the run's result of it. The worker and the
 * drain call its operations in the order in which they stand here.
 */
#ifndef UTIL_SINK_SINK_H
#define UTIL_SINK_SINK_H

#include "util/data/writer.h"
#include "util/event/event-fds.h"
#include "util/event/synthesize.h"
#include "util/tables/tables.h"

/* For a sink that somebody is waiting on. A sample is in order after two rounds. */
#define LIVE_ROUND_MS 40

/* For a run that makes many files. Zero means none, or the default. */
struct series_opts {
	u64 window_size;    /* bytes of samples to keep for each CPU, of events that overwrite */
	u64 after;	    /* how long a file goes on after its trigger, in ns */
	u64 size, interval; /* at which files are switched, in bytes and ns */
	u32 max_files, max_dumps;
};

struct sink_opts {
	const struct sink_ops *ops;
	struct writer_opts file; /* whose path is NULL for a sink without one */
	bool no_buildid_cache;
	const char *on_file; /* a program, or NULL */
	struct series_opts series;
	char **cmdline; /* all of ours after the program's name, for the file's header */
	int nr_cmdline;
	u32 interval_ms, interval_count;    /* or 0 */
	const struct printer_opts *printer; /* for trace */
};

/* Each kind of sink has this as its first member. The rest of it starts as zeroes. */
struct sink {
	const struct sink_ops *ops;
	const struct sink_opts *opts;
	struct evlist *evlist;
	struct event_fds *fds;
	const struct target *target;
	struct tables *tables;
	const struct run_objects *objects;
	int command_fd; /* hangs up once the command no longer waits for the run */
	bool unread;	/* the run ends since nobody takes its output */
	bool full;	/* a record found no room, so none after it is taken */
};

struct sink_ops {
	size_t size;
	/* It uses no samples, so events only count where they can, and outputs need no types. */
	bool counts_suffice;

	/* The events are open, and disabled. */
	int (*begin)(struct sink *sink, struct error *err);
	/* A record of the tracker's, or one that is synthesized for what was there before. */
	void (*task_record)(struct sink *sink, const struct perf_event_header *record);
	/* All of the latter have come, and the events are about to be enabled. */
	int (*start)(struct sink *sink, struct error *err);
	/* The workload has started, so the run will not be called off. */
	int (*commit)(struct sink *sink, struct error *err);
	/* How many of @len bytes of records there is room for. */
	size_t (*room)(struct sink *sink, size_t len);
	/* A span of whole records, nearly all of them samples, for which there is room. */
	void (*samples)(struct sink *sink, const void *span, size_t len);
	/* SIGUSR2 has come. Without this operation, that signal is not caught. */
	void (*signal)(struct sink *sink);
	/* Each ring has been emptied. May lower how long to wait. Returns false to end the run. */
	bool (*round)(struct sink *sink, int *wait_ms);
	/* The events are stopped and the ledgers are final. Gives the results. */
	int (*finish)(struct sink *sink, struct error *err);
	/* Comes before the command returns, whatever has failed. */
	void (*release)(struct sink *sink);
	/* Comes after the command has returned, whatever has failed. */
	void (*exit)(struct sink *sink);
};

extern const struct sink_ops file_sink, series_sink, count_sink, trace_sink;

/* What every sample starts with, after its ID if it has one. */
struct sample_start {
	u64 ip;
	u32 pid, tid;
	u64 time;
};

static inline const struct sample_start *sink__sample_start(const struct sink *sink,
							    const struct perf_event_header *sample)
{
	const bool identified = sink->evlist->tracker.attr.sample_type & PERF_SAMPLE_IDENTIFIER;

	return (const void *)((const u64 *)(sample + 1) + identified);
}

/* The event that took @sample, which the drain has admitted. */
static inline const struct event_fd *sink__sample_event(const struct sink *sink,
							const struct perf_event_header *sample)
{
	if (sink->evlist->tracker.attr.sample_type & PERF_SAMPLE_IDENTIFIER)
		return event_fds__by_id(sink->fds, *(const u64 *)(sample + 1));
	return event_fds__first(sink->fds, evlist__at(sink->evlist, 0));
}

/* The fields that end a task record start with a word for the task, and one for the time. */
static inline u64 sink__task_record_time(const struct sink *sink,
					 const struct perf_event_header *record)
{
	const char *end = (const char *)record + record->size;

	return ((const u64 *)(end - sample_id__size(&sink->evlist->tracker.attr)))[1];
}

/* Declares @pos, which points at each record of a span. */
// NOLINTBEGIN(bugprone-macro-parentheses): this takes a declarator
#define span__for_each(pos, span, len)                         \
	for (const struct perf_event_header *pos = (span);     \
	     (const char *)pos < (const char *)(span) + (len); \
	     pos = (const void *)((const char *)pos + pos->size))
// NOLINTEND(bugprone-macro-parentheses)

/* Whether there is room for one record of @size bytes. If there is not, the sink is full. */
static inline bool sink__fits(struct sink *sink, size_t size)
{
	sink->full = sink->full || sink->ops->room(sink, size) < size;
	return !sink->full;
}

#endif
