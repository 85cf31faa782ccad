/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A sink receives the records drained from the ring buffers, and turns them into the run's result.
 * The worker and the drain call its operations in the order in which struct sink_ops lists them.
 */
#ifndef UTIL_SINK_SINK_H
#define UTIL_SINK_SINK_H

#include "util/data/writer.h"
#include "util/event/event-fds.h"
#include "util/event/synthesize.h"
#include "util/tables/tables.h"

/* The round interval when someone is waiting for samples. Sorting delays a sample by two rounds. */
#define LIVE_ROUND_MS 40

/* Options for a run that writes many files. Zero means off, or the default. */
struct series_opts {
	u64 window_size;    /* bytes of samples to keep for each CPU, for events that overwrite */
	u64 after;	    /* how long a file continues after its trigger, in ns */
	u64 size, interval; /* switch files after this many bytes, or ns */
	u32 max_files, max_dumps;
};

struct sink_opts {
	const struct sink_ops *ops;
	struct writer_opts file; /* .path is NULL if the sink writes no file */
	bool no_buildid_cache;
	const char *on_file; /* the --on-file program, or NULL */
	struct series_opts series;
	char **cmdline; /* our arguments without argv[0], for the file's header */
	int nr_cmdline;
	u32 interval_ms, interval_count;    /* for stat's intervals; 0 if unset */
	const struct printer_opts *printer; /* for 'perf bpf trace' */
};

/* The first member of each kind of sink's own struct. The other members start zeroed. */
struct sink {
	const struct sink_ops *ops;
	const struct sink_opts *opts;
	struct evlist *evlist;
	struct event_fds *fds;
	const struct target *target;
	struct tables *tables;
	const struct run_objects *objects;
	int command_fd; /* socket that hangs up when the supervisor stops waiting for the run */
	bool unread;	/* the run is ending because nobody reads its output */
	bool full;	/* a record did not fit, so no later record is accepted */
};

struct sink_ops {
	size_t size;
	/*
	 * The sink uses no samples, so events only count where possible, and outputs need no types.
	 */
	bool counts_suffice;

	/* Called when the events are open but still disabled. */
	int (*begin)(struct sink *sink, struct error *err);
	/*
	 * Receives a tracker record, or one synthesized for a task or mapping that predates the
	 * run.
	 */
	void (*task_record)(struct sink *sink, const struct perf_event_header *record);
	/* Called after all synthesized records, just before the events are enabled. */
	int (*start)(struct sink *sink, struct error *err);
	/* Called once the workload has started, when the run can no longer be cancelled. */
	int (*commit)(struct sink *sink, struct error *err);
	/* Returns how many of @len bytes of records the sink has room for. */
	size_t (*room)(struct sink *sink, size_t len);
	/* Receives a @span of whole records, nearly all samples, that room() has allowed. */
	void (*samples)(struct sink *sink, const void *span, size_t len);
	/* Called on SIGUSR2. If this is NULL, the signal is not caught. */
	void (*signal)(struct sink *sink);
	/*
	 * Called after every ring buffer has been emptied once. May lower *@wait_ms, the time until
	 * the next round. Returns false to end the run.
	 */
	bool (*round)(struct sink *sink, int *wait_ms);
	/* Produces the results. Called when the events are stopped and the ledgers are final. */
	int (*finish)(struct sink *sink, struct error *err);
	/* Called before the command returns, even after a failure. */
	void (*release)(struct sink *sink);
	/* Frees the rest. Called after the command has returned, even after a failure. */
	void (*exit)(struct sink *sink);
};

extern const struct sink_ops file_sink, series_sink, count_sink, trace_sink;

/* The fields that every sample starts with, after PERF_SAMPLE_IDENTIFIER if it has one. */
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

/* Returns the event that took @sample. The drain must have admitted the sample. */
static inline const struct event_fd *sink__sample_event(const struct sink *sink,
							const struct perf_event_header *sample)
{
	if (sink->evlist->tracker.attr.sample_type & PERF_SAMPLE_IDENTIFIER)
		return event_fds__by_id(sink->fds, *(const u64 *)(sample + 1));
	return event_fds__first(sink->fds, evlist__at(sink->evlist, 0));
}

/* Returns the timestamp of a task @record: the second word of its sample_id. */
static inline u64 sink__task_record_time(const struct sink *sink,
					 const struct perf_event_header *record)
{
	const char *end = (const char *)record + record->size;

	return ((const u64 *)(end - sample_id__size(&sink->evlist->tracker.attr)))[1];
}

/* Iterates over the records in @span, and declares @pos to point at each. */
// NOLINTBEGIN(bugprone-macro-parentheses): this takes a declarator
#define span__for_each(pos, span, len)                         \
	for (const struct perf_event_header *pos = (span);     \
	     (const char *)pos < (const char *)(span) + (len); \
	     pos = (const void *)((const char *)pos + pos->size))
// NOLINTEND(bugprone-macro-parentheses)

/* Returns whether a record of @size bytes fits. If not, marks @sink as full. */
static inline bool sink__fits(struct sink *sink, size_t size)
{
	sink->full = sink->full || sink->ops->room(sink, size) < size;
	return !sink->full;
}

#endif
