/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A source is one program and its attach point. Each kind of attach point has one file in this
 * folder, which defines a struct source_ops, and one row in the table in source.c.
 */
#ifndef UTIL_ATTACH_SOURCE_H
#define UTIL_ATTACH_SOURCE_H

#include "util/event/event-fds.h"
#include "util/object/load.h"
#include "util/probe/probe-set.h"

struct bpf_link;

/* The tasks for which the kernel runs a program. */
enum source_tasks {
	TASKS_ALL,		/* every task on the machine */
	TASKS_TARGET_PROCESSES, /* every thread of each process with a target thread */
	TASKS_TARGET,
};

/* The additions that can be linked around a program. See gating.h. */
enum program_addition {
	ADD_GATE = 1,
	ADD_WRAPPERS = 2,
	ADD_STAMPS = 4,	 /* the wrappers add a struct ringbuf_stamp to ring buffer records */
	ADD_STRINGS = 8, /* the gate copies long strings, and counts unreadable ARGs */
};

/* One event of a source. A glob can match several events, and each has its own gate. */
struct source_event {
	const struct probe_trace_event *tev;
	struct gate gate;
	struct bpf_output *output; /* describes the gate's samples, or NULL; moves to the evsel */
};

typedef VEC(struct source) sources_t;

struct source {
	const struct source_ops *ops;
	struct bpf_file *file;
	const sources_t *siblings; /* all sources of @file, including this one */
	struct program *program;
	enum bpf_attach_type attach_type;
	tevs_t tevs; /* owned by the probe_set */
	VEC(struct source_event) events;
	unsigned int wanted, allowed; /* masks of enum program_addition */
	char *why_less;		      /* why an addition had to be left out, or NULL */
	bool only_feeds_maps;	      /* the program uses maps and always returns 0 */
};

/* What keeps a program attached: an fd or a libbpf link. */
struct attachment {
	int fd;
	struct bpf_link *link;
	bool urgent; /* the program affects other tools, so detach it before the command exits */
};

typedef VEC(struct attachment) attachments_t;

struct attach_context {
	const struct evlist *evlist;
	const struct target *target;
	attachments_t *attachments;
};

/*
 * The operations of one kind of source. They are called in this order, and any may be NULL. Their
 * errors need not name the program, as the caller adds that.
 */
struct source_ops {
	enum bpf_prog_type prog_type;
	enum bpf_attach_type (*attach_type)(const struct section_spec *spec);
	enum source_tasks tasks;
	bool has_trace_events; /* its tevs exist in tracefs, so the kernel can sample them */

	/* Finds where the program runs, and fills @source->tevs. Creates nothing in the kernel. */
	int (*resolve)(struct source *source, struct probe_set *set, struct error *err);
	/*
	 * Describes the sample that the gate of @event sends, in the gate's settings and in
	 * @event->output. Without this operation the gate returns the program's verdict, and the
	 * kernel takes the sample.
	 */
	int (*describe_sample)(struct source *source, struct source_event *event,
			       struct probe_set *set, struct error *err);
	/* Sets up the program before a load. Called each time its object is reopened. */
	int (*prepare)(struct source *source, struct error *err);
	/* Adds an evsel that is not for a trace event. @sampling holds the command-line options. */
	int (*add_evsel)(struct source *source, struct evlist *evlist,
			 const struct sampling *sampling, struct error *err);

	/*
	 * The plan calls the operations above, and the session calls those below. This one is
	 * called for each perf event of the source's evsel, once that event is open.
	 */
	int (*attach_event)(const struct source *source, const struct event_fd *event,
			    struct error *err);
	/* Returns the value for bpf_get_attach_cookie() on @tev, on kernels that have cookies. */
	u64 (*cookie)(const struct source *source, const struct probe_trace_event *tev);
	/* Attaches the program. Called once all perf events are open. */
	int (*attach)(const struct source *source, const struct attach_context *context,
		      struct error *err);
};

extern const struct source_ops kprobe_source, uprobe_source, tracepoint_source,
	raw_tracepoint_source, tracing_source, usdt_source, kprobe_multi_source,
	uprobe_multi_source, perf_event_source;

/* Returns the operations for @kind, or NULL for a kind of program that is never loaded. */
const struct source_ops *source_ops__of(enum section_kind kind);

static inline bool source__has(const struct source *source, enum program_addition addition)
{
	return source->wanted & source->allowed & addition;
}

/*
 * Returns the tasks for which the program runs. This is ops->tasks, except that the built-in
 * program has no maps to fill, so its USDT uprobe need only be in the target's processes.
 */
enum source_tasks source__tasks(const struct source *source);
/* Returns the program's fd. If the program has gates, this is the fd of the first gate. */
int source__prog_fd(const struct source *source);
/* Returns the fd of @gate if it has its own, and otherwise source__prog_fd(). @gate may be NULL. */
int source__gate_fd(const struct source *source, const struct gate *gate);
/* Copies the gate's and the kernel's hit counts into the ledger of @evsel, an evsel of @source. */
void source__count_hits(const struct source *source, struct evsel *evsel);

/* The resolve operation for the kinds that probe_set__find() handles. */
int source__find_trace_events(struct source *source, struct probe_set *set, struct error *err);

#endif
