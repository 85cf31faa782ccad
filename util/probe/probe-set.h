/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A probe_set owns all the probe_trace_events of one run. It gives them unique names, creates them
 * in tracefs and removes them again.
 */
#ifndef UTIL_PROBE_PROBE_SET_H
#define UTIL_PROBE_PROBE_SET_H

#include "util/image/kernel-image.h"
#include "util/image/user-image.h"
#include "util/probe/probe-event.h"
#include "util/probe/token.h"

/* A zeroed struct is an empty set. */
struct probe_set {
	tevs_t tevs;		      /* owned by the set */
	struct probe_token token;     /* claimed when the first probe is created */
	struct running_kernel kernel; /* read when the first kprobe is resolved */
	struct user_images binaries;

	/* The caller may set these options before the first probe_set__find(). */
	const char *vmlinux; /* --vmlinux */
	pid_t task;	     /* a running target, in whose root exec= paths are looked up */
};

/* Resolves @spec to events and appends them to @tevs. @set owns the events. */
int probe_set__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
		    struct error *err);
/* Creates @tev in tracefs, unless it is a tracepoint, and reads its ID and format. */
int probe_set__create(struct probe_set *set, struct probe_trace_event *tev, struct error *err);
/*
 * Creates the events of one probe point. An event for which the kernel refuses every site is taken
 * out of @tevs, with a warning. It is an error if none is left.
 */
int probe_set__create_all(struct probe_set *set, tevs_t *tevs, struct error *err);
/* Removes @tev from tracefs, if this run created it. Close all its perf events first. */
void probe_set__remove(struct probe_trace_event *tev);
/* Removes the probes that are still in tracefs, and frees all events. */
void probe_set__exit(struct probe_set *set);

/* Warns about each probed file that has changed during the run. Returns true if any has. */
static inline bool probe_set__report_changes(const struct probe_set *set)
{
	return user_images__report_changes(&set->binaries);
}

/* Reads kprobe_profile and uprobe_profile into the counts of each probe that this run created. */
void probe_set__read_counts(struct probe_set *set);

/*
 * Helpers for probe_ops.find(). Each adds a new event to @set, which owns it, and to @tevs. They
 * return the event, or NULL if memory runs out.
 */
/*
 * Names the event @group:@wanted. If that name is taken, a number is appended, and a notice tells
 * the user which name the probe on @place got. Pass a NULL @place for an event that is not
 * recorded; its name need not be unique.
 */
struct probe_trace_event *probe_set__new_event(struct probe_set *set, const struct probe_ops *ops,
					       const char *group, const char *wanted,
					       const char *place, tevs_t *tevs);
struct probe_trace_event *probe_set__new_tracepoint(struct probe_set *set, const char *sys,
						    const char *event, tevs_t *tevs);

#endif
