/* SPDX-License-Identifier: GPL-2.0-only */
/* What -e takes: BPF objects, section names and perf's ordinary events, joined by commas. */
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

/* The path of the C source that comes on stdin. */
#define STDIN_PATH "-"

/* With none of the first three, an event counts everywhere. */
struct event_modifiers {
	bool user;
	bool kernel;
	bool hypervisor;
	u8 precise;
};

/* Whether any of :u, :k and :h is given, which excludes the others. */
static inline bool event_modifiers__choose_level(const struct event_modifiers *mods)
{
	return mods->user || mods->kernel || mods->hypervisor;
}

/* The options that change the object of the -e before them. */
enum object_edit {
	EDIT_SET,      /* GLOBAL=VALUE */
	EDIT_ATTACH,   /* PROGRAM=TARGET */
	EDIT_SKIP,     /* PROGRAM */
	EDIT_MAP_SIZE, /* MAP=ENTRIES */
	NR_OBJECT_EDITS
};

struct event_spec {
	enum event_kind kind;
	char *text; /* as typed */
	char *name; /* the path, the counter, the PMU, SYS:EVENT or the section */
	u32 type;   /* of a counter, with its config */
	u64 config;
	struct {
		u64 addr;
		u64 len;
		u32 access; /* HW_BREAKPOINT_* */
	} breakpoint;
	terms_t terms; /* without an object's map: terms */
	map_terms_t map_terms;
	struct event_modifiers modifiers;
	char *filter;	  /* from --filter */
	bool target_only; /* from --target-only */
	bool triggers;	  /* from --trigger */
	terms_t edits[NR_OBJECT_EDITS];
	enum probe_timing timing;
	u64 min_duration; /* from --slower-than, in nanoseconds */
	char *until;	  /* the section of --until, or NULL */
};

/* Whether it is loaded as a BPF object, be that the user's or our own. */
static inline bool event_spec__has_programs(const struct event_spec *spec)
{
	return spec->kind == EVENT_OBJECT || spec->kind == EVENT_PROBE;
}

typedef VEC(struct event_spec) event_specs_t;

/* Adds the events of one -e. */
int event_specs__parse(event_specs_t *specs, const char *text, struct error *err);
/* Gives the last event a tracepoint filter. Several must all hold. */
int event_specs__add_filter(event_specs_t *specs, const char *filter, struct error *err);
int event_specs__add_edit(event_specs_t *specs, enum object_edit edit, const char *text,
			  struct error *err);
int event_specs__set_target_only(event_specs_t *specs, struct error *err);
/* For --slower-than and --until. */
int event_specs__set_min_duration(event_specs_t *specs, const char *time, struct error *err);
int event_specs__set_until(event_specs_t *specs, const char *point, struct error *err);
void event_specs__exit(event_specs_t *specs);

#endif
