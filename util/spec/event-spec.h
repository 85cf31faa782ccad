/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses the value of -e: BPF objects, section names and perf's events, separated by commas. */
#ifndef UTIL_SPEC_EVENT_SPEC_H
#define UTIL_SPEC_EVENT_SPEC_H

#include "util/spec/map-term.h"
#include "util/spec/probe-point.h"
#include "util/spec/term.h"

enum event_kind {
	EVENT_OBJECT,	  /* PATH[/TERMS/] */
	EVENT_COUNTER,	  /* cpu-clock, cycles, r1a8 */
	EVENT_PMU,	  /* PMU/TERMS/ */
	EVENT_BREAKPOINT, /* mem:ADDR[/LEN][:ACCESS] */
	EVENT_TRACEPOINT, /* SYS:EVENT */
	EVENT_PROBE,	  /* SECTION[/TERMS/]: see section-event.h */
};

/* The path that stands for C source on standard input. */
#define STDIN_PATH "-"

/* An event's u, k, h and p modifiers. Without u, k or h, it counts at every privilege level. */
struct event_modifiers {
	bool user;
	bool kernel;
	bool hypervisor;
	u8 precise;
};

/* Returns whether any of :u, :k and :h is given. The levels that are not given are excluded. */
static inline bool event_modifiers__choose_level(const struct event_modifiers *mods)
{
	return mods->user || mods->kernel || mods->hypervisor;
}

/* The options that modify the BPF object of the preceding -e. */
enum object_edit {
	EDIT_SET,      /* --set GLOBAL=VALUE */
	EDIT_ATTACH,   /* --attach PROGRAM=TARGET */
	EDIT_SKIP,     /* --skip PROGRAM */
	EDIT_MAP_SIZE, /* --map-size MAP=ENTRIES */
	NR_OBJECT_EDITS
};

struct event_spec {
	enum event_kind kind;
	char *text; /* the whole event, as the user typed it */
	char *name; /* by kind: the path, counter name, PMU name, SYS:EVENT or section name */
	u32 type;   /* attr.type and attr.config of an EVENT_COUNTER */
	u64 config;
	struct {
		u64 addr;
		u64 len;
		u32 access; /* HW_BREAKPOINT_* */
	} breakpoint;
	terms_t terms; /* all terms except an object's map: terms */
	map_terms_t map_terms;
	struct event_modifiers modifiers;
	bool joined;	  /* it was given in the same -e as the event before it */
	char *filter;	  /* from --filter */
	bool target_only; /* from --target-only */
	bool triggers;	  /* from --trigger */
	terms_t edits[NR_OBJECT_EDITS];
	enum probe_timing timing;
	u64 min_duration; /* from --slower-than, in nanoseconds */
	char *until;	  /* the section name from --until, or NULL */
};

/* Returns whether @spec is loaded as a BPF object, either the user's or a built-in one. */
static inline bool event_spec__has_programs(const struct event_spec *spec)
{
	return spec->kind == EVENT_OBJECT || spec->kind == EVENT_PROBE;
}

typedef VEC(struct event_spec) event_specs_t;

/* Parses @text, the value of one -e option, and appends its events to @specs. */
int event_specs__parse(event_specs_t *specs, const char *text, struct error *err);
/*
 * Adds a --filter to each event of the last -e that has fields. Several filters on one event are
 * joined with &&.
 */
int event_specs__add_filter(event_specs_t *specs, const char *filter, struct error *err);
int event_specs__add_edit(event_specs_t *specs, enum object_edit edit, const char *text,
			  struct error *err);
int event_specs__set_target_only(event_specs_t *specs, struct error *err);
/* Apply --slower-than and --until to each probe of the last -e, which must have one. */
int event_specs__set_min_duration(event_specs_t *specs, const char *time, struct error *err);
int event_specs__set_until(event_specs_t *specs, const char *point, struct error *err);
void event_specs__exit(event_specs_t *specs);

#endif
