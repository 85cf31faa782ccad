/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A source is one program and the place where it runs. Each kind of place has one file in this
 * folder, with one table of operations, and one row in source.c.
 */
#ifndef UTIL_ATTACH_SOURCE_H
#define UTIL_ATTACH_SOURCE_H

#include "util/event/event-fds.h"
#include "util/object/load.h"
#include "util/probe/probe-set.h"

struct bpf_link;

/* For which tasks the kernel runs a program. */
enum source_tasks {
	TASKS_ALL,		/* on the machine */
	TASKS_TARGET_PROCESSES, /* all threads of the processes that the target has threads in */
	TASKS_TARGET,
};

/* What is linked around a program: see gating.h. */
enum program_addition {
	ADD_GATE = 1,
	ADD_WRAPPERS = 2,
	ADD_STAMPS = 4,	 /* those wrappers add the sender to the records of ring buffers */
	ADD_STRINGS = 8, /* the gate copies the strings that the kernel would cut */
};

/* One event of a source. A glob may give it several, and each has a gate of its own. */
struct source_event {
	const struct probe_trace_event *tev;
	struct gate gate;
	struct bpf_output *output; /* what the gate sends, until the evsel takes it over; or NULL */
};

struct source {
	const struct source_ops *ops;
	struct bpf_file *file;
	struct program *program;
	enum bpf_attach_type attach_type;
	tevs_t tevs; /* which belong to the probe_set */
	VEC(struct source_event) events;
	unsigned int wanted, allowed; /* sets of additions */
	char *why_less;		      /* than it wanted, or NULL */
	bool only_feeds_maps;	      /* the program uses maps, and plainly returns 0 */
};

/* What holds a program in its place: an fd, or one of libbpf's links. */
struct attachment {
	int fd;
	struct bpf_link *link;
	bool urgent; /* other tools notice the program, so it is gone before the command returns */
};

typedef VEC(struct attachment) attachments_t;

struct attach_context {
	const struct evlist *evlist;
	const struct target *target;
	attachments_t *attachments;
};

/* The operations come in this order, and any may be NULL. Errors need not name the program. */
struct source_ops {
	enum bpf_prog_type prog_type;
	enum bpf_attach_type (*attach_type)(const struct section_spec *spec);
	enum source_tasks tasks;
	bool has_trace_events; /* its tevs are created in tracefs, and the kernel can sample them */

	/* Finds where the program runs, and gives it its tevs. Creates nothing in the kernel. */
	int (*resolve)(struct source *source, struct probe_set *set, struct error *err);
	/*
	 * Says what the gate of @event sends, by its settings and its output. Without this
	 * operation the gate returns the program's verdict, and the kernel takes the sample.
	 */
	int (*describe_sample)(struct source *source, struct source_event *event,
			       struct probe_set *set, struct error *err);
	/* Sets up the program, each time that its object is opened to be loaded. */
	int (*prepare)(struct source *source, struct error *err);
	/* Gives it an evsel that is not a trace event's. @sampling is that of the options. */
	int (*add_evsel)(struct source *source, struct evlist *evlist,
			 const struct sampling *sampling, struct error *err);

	/* Those were the plan's, and these are the session's. One of its evsel's events is open. */
	int (*attach_event)(const struct source *source, const struct event_fd *event,
			    struct error *err);
	/* What bpf_get_attach_cookie() gives on @tev, on kernels that have it. */
	u64 (*cookie)(const struct source *source, const struct probe_trace_event *tev);
	/* All events are open. */
	int (*attach)(const struct source *source, const struct attach_context *context,
		      struct error *err);
};

extern const struct source_ops kprobe_source, uprobe_source, tracepoint_source,
	raw_tracepoint_source, tracing_source, usdt_source, kprobe_multi_source,
	uprobe_multi_source, perf_event_source;

/* Returns NULL for a kind of program that is never loaded. */
const struct source_ops *source_ops__of(enum section_kind kind);

static inline bool source__has(const struct source *source, enum program_addition addition)
{
	return source->wanted & source->allowed & addition;
}

/* Our own program has no maps to fill, so a marker's uprobe need be in no other process. */
enum source_tasks source__tasks(const struct source *source);
/* That of its first gate, if it has one. */
int source__prog_fd(const struct source *source);
/* That of @gate, which may be NULL, or else of the program. */
int source__gate_fd(const struct source *source, const struct gate *gate);
/* Enters in the ledger of @evsel, one of the source's, what has been counted of its hits. */
void source__count_hits(const struct source *source, struct evsel *evsel);

/* For the kinds that a probe_set can find. */
int source__find_trace_events(struct source *source, struct probe_set *set, struct error *err);

#endif
