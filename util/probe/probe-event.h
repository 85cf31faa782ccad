/* SPDX-License-Identifier: GPL-2.0-only */
/* A probe_trace_event is one event in tracefs that a program can run on and an evsel can record. */
#ifndef UTIL_PROBE_PROBE_EVENT_H
#define UTIL_PROBE_PROBE_EVENT_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/fetch/usdt-operand.h"
#include "util/image/image.h"
#include "util/probe/readable.h"
#include "util/spec/section.h"

/* The smallest page: wherever a file is mapped, its code keeps its place within one. */
#define UPROBE_PAGE_SIZE 4096

struct probe_set;
struct user_image;

/* One place in code. */
struct probe_trace_point {
	char *where; /* a uprobe's file; a kprobe's [MODULE:]SYMBOL, or its address */
	u64 offset;  /* into that */
	char *label; /* for people: "parse+0x1c", "parse, inlined at main+0x40" */
	struct probe_fetch *fetches;	 /* one for each of the event's arguments */
	struct func_symbol function;	 /* that it is in, if known */
	const struct user_image *binary; /* a uprobe's; it belongs to the set */
	struct usdt_operand *operands;	 /* a marker's, if its fields are just those; or NULL */
	bool starts_function;		 /* a uprobe is where one has no frame yet */
	u64 ref_ctr_offset;		 /* of a marker's semaphore, in the file; or 0 */

	/*
	 * How a program tells which of its sites it is at. A uprobe's ip is known only within its
	 * page, so those that share one are marked: by a word of code at a distance from the ip.
	 */
	u64 ip;
	bool entry; /* of a kernel function, so the kprobe may be a landing pad further on */
	bool marked;
	s32 mark_offset;
	u32 mark;
};

/* What the kernel has counted of an event, before any program or filter. */
struct probe_counts {
	bool known;
	u64 hits;
	u64 missed;
};

struct probe_trace_event {
	const struct probe_ops *ops;
	char *group, *event;		     /* as perf.data names it */
	char *tracefs_group, *tracefs_event; /* as tracefs does */
	VEC(struct probe_trace_point) sites; /* none for a tracepoint */
	VEC(struct probe_trace_arg) args;
	size_t point_sites; /* of all the events that its probe point has */
	bool has_strings;   /* among those */
	bool converts;	    /* its records are not recorded as they are: see readable.h */
	bool retprobe;
	bool ends_at_returns; /* it starts spans that no return probe may end: see span-ends.h */
	const struct probe_trace_event *start; /* whose calls return here, or NULL */
	bool unrecorded;		       /* it only ends spans */
	bool created;			       /* by this run, which must remove it */
	u64 id;				       /* the attr's config */
	struct buf format; /* the text that describes its fields, under its perf.data name */
	struct probe_counts counts;
};

typedef VEC(struct probe_trace_event *) tevs_t;

/* A kind of attach point. */
struct probe_ops {
	const char *name;
	/*
	 * Finds the events that @spec means and adds them to @tevs. Creates
	 * nothing in the kernel.
	 */
	int (*find)(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
		    struct error *err);

	/* Programs run only in the processes that some evsel of the event targets. */
	bool per_process;
	/* Arguments are in the task's memory. */
	bool user_memory;
	/* Other tools use the same event, and a program that drops a hit hides it from them too. */
	bool shared;

	/* The rest is for the kinds that are created for the run. */
	const char *events_file;
	const char *profile_file; /* a line for each site: ... EVENT HITS [MISSED] */
	/* Adds @site to the event, whose GROUP/EVENT in tracefs is @name. */
	int (*create_site)(const struct probe_trace_event *tev,
			   const struct probe_trace_point *site, const char *name,
			   struct error *err);
};

extern const struct probe_ops kprobe_ops, uprobe_ops, usdt_ops, tracepoint_ops;

const struct probe_ops *probe_ops__of(const struct section_spec *spec);

/* Where the first ARG lies in a record: after the common fields, and one or two addresses. */
static inline u32 probe_trace_event__fields_start(const struct probe_trace_event *tev)
{
	return (tev->retprobe ? 3 : 2) * sizeof(u64);
}

static inline struct readable_args
probe_trace_event__readable_args(const struct probe_trace_event *tev)
{
	return (struct readable_args){ tev->args.items, tev->args.nr,
				       probe_trace_event__fields_start(tev) };
}

/* For create_site(): adds the arguments to @line, which has the place, and gives it to tracefs. */
int probe_trace_event__define(const struct probe_trace_event *tev,
			      const struct probe_trace_point *site, struct buf *line,
			      struct error *err);
/* Gives 0 or -ENOMEM. */
int probe_trace_event__add_fields(struct probe_trace_event *tev,
				  const struct probe_trace_arg *fields, size_t nr);
/* The kernel wants the same fields at all sites of an event. */
bool probe_trace_event__has_fields(const struct probe_trace_event *tev,
				   const struct probe_trace_arg *fields, size_t nr);
void probe_trace_point__exit(struct probe_trace_point *site);
/* Fills in the ID and the format from tracefs. */
int probe_trace_event__describe(struct probe_trace_event *tev, struct error *err);
void probe_trace_event__delete(struct probe_trace_event *tev);

#endif
