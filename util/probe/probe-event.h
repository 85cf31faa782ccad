/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A probe_trace_event (tev) is one event in tracefs: a kprobe, uprobe, USDT marker or tracepoint. A
 * BPF program can run on the event, and an evsel can record it.
 */
#ifndef UTIL_PROBE_PROBE_EVENT_H
#define UTIL_PROBE_PROBE_EVENT_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/fetch/usdt-operand.h"
#include "util/image/image.h"
#include "util/probe/readable.h"
#include "util/spec/section.h"

/* The smallest page size. An instruction's offset in such a page is the same in every mapping. */
#define UPROBE_PAGE_SIZE 4096

struct probe_set;
struct user_image;

/* A site: one probed instruction. An event can have many sites. */
struct probe_trace_point {
	char *where;		     /* a uprobe's path; a kprobe's [MODULE:]SYMBOL or address */
	u64 offset;		     /* from the start of that file or symbol */
	char *label;		     /* for messages: "parse+0x1c", "parse, inlined at main+0x40" */
	struct probe_fetch *fetches; /* one for each of the event's arguments */
	struct func_symbol function; /* the function that contains the site, if known */
	const struct user_image *binary; /* a uprobe's ELF file, owned by the probe_set */
	struct usdt_operand *operands;	 /* USDT operands, if they are the fields; or NULL */
	bool starts_function;		 /* the uprobe is at a function's entry: no frame yet */
	u64 ref_ctr_offset;		 /* file offset of the USDT semaphore, or 0 */

	/*
	 * A BPF program identifies the site that it runs at by comparing the instruction pointer
	 * with @ip. For a uprobe, @ip is only the offset within the page, so several sites can have
	 * the same value. Such sites are @marked: the program also reads the word of code at
	 * @mark_offset from the instruction pointer, and compares that word with @mark.
	 */
	u64 ip;
	bool entry; /* at a kernel function's entry; the kprobe may sit after a landing pad */
	bool marked;
	s32 mark_offset;
	u32 mark;
};

/* An event's counts from kprobe_profile or uprobe_profile, taken before any program or filter. */
struct probe_counts {
	bool known;
	u64 hits;
	u64 missed;
};

struct probe_trace_event {
	const struct probe_ops *ops;
	char *group, *event;		     /* the name in perf.data */
	char *tracefs_group, *tracefs_event; /* the name in tracefs */
	VEC(struct probe_trace_point) sites; /* empty for a tracepoint */
	VEC(struct probe_trace_arg) args;
	size_t point_sites; /* number of sites in all events of the same probe point */
	bool has_strings;   /* at least one of @args is a string */
	bool converts;	    /* records are converted before they are written: see readable.h */
	bool retprobe;
	bool ends_at_returns; /* its spans end at return instructions: see span-ends.h */
	const struct probe_trace_event *start; /* the entry event whose spans this ends, or NULL */
	bool unrecorded;		       /* only ends spans, and is not recorded */
	bool created;			       /* this run created the event, and must remove it */
	u64 id;				       /* tracefs event ID, for attr.config */
	struct buf format; /* the tracefs format text, with the event's perf.data name */
	struct probe_counts counts;
};

typedef VEC(struct probe_trace_event *) tevs_t;

/* The operations and properties of one kind of event: kprobe, uprobe, USDT or tracepoint. */
struct probe_ops {
	const char *name;
	/* Resolves @spec to events, and adds them to @set and @tevs. Creates nothing in tracefs. */
	int (*find)(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
		    struct error *err);

	/* A program on the event runs only in processes for which a perf event is open on it. */
	bool per_process;
	/* Arguments are fetched from user memory. */
	bool user_memory;
	/*
	 * Other tools use the same event, so a hit that our program drops is hidden from them too.
	 */
	bool shared;

	/* The remaining members are set only for kinds whose events are created in tracefs. */
	const char *events_file;
	const char *profile_file; /* has one line for each site: ... EVENT HITS [MISSED] */
	/* Creates @site in tracefs as part of @tev. @name is the event's GROUP/EVENT there. */
	int (*create_site)(const struct probe_trace_event *tev,
			   const struct probe_trace_point *site, const char *name,
			   struct error *err);
};

extern const struct probe_ops kprobe_ops, uprobe_ops, usdt_ops, tracepoint_ops;

const struct probe_ops *probe_ops__of(const struct section_spec *spec);

/*
 * Returns the offset of the first ARG in a raw record of @tev. The ARGs follow the common fields
 * and the probe's address. A return probe has two addresses.
 */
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

/*
 * A helper for create_site(). @line holds a probe definition up to its location. Appends the fetch
 * arguments of @site, and writes the line to kprobe_events or uprobe_events.
 */
int probe_trace_event__define(const struct probe_trace_event *tev,
			      const struct probe_trace_point *site, struct buf *line,
			      struct error *err);
/* Appends @nr @fields to the arguments of @tev. Returns 0 or -ENOMEM. */
int probe_trace_event__add_fields(struct probe_trace_event *tev,
				  const struct probe_trace_arg *fields, size_t nr);
/*
 * Returns whether the arguments of @tev are exactly @fields. The kernel requires the same fields at
 * all sites of an event.
 */
bool probe_trace_event__has_fields(const struct probe_trace_event *tev,
				   const struct probe_trace_arg *fields, size_t nr);
void probe_trace_point__exit(struct probe_trace_point *site);
/* Reads the format file of @tev in tracefs, and sets tev->id and tev->format. */
int probe_trace_event__describe(struct probe_trace_event *tev, struct error *err);
void probe_trace_event__delete(struct probe_trace_event *tev);

#endif
