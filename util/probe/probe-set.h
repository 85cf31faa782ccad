/* SPDX-License-Identifier: GPL-2.0-only */
/* All of one run's probe_trace_events: their names, and their life in tracefs. */
#ifndef UTIL_PROBE_PROBE_SET_H
#define UTIL_PROBE_PROBE_SET_H

#include "util/image/kernel-image.h"
#include "util/image/user-image.h"
#include "util/probe/probe-event.h"
#include "util/probe/token.h"

/* All zeroes is an empty set. */
struct probe_set {
	tevs_t tevs;		      /* which it owns */
	struct probe_token token;     /* claimed with the first probe */
	struct running_kernel kernel; /* read for the first kprobe */
	struct user_images binaries;

	/* The caller may set these before the first search. */
	const char *vmlinux; /* --vmlinux */
	pid_t task;	     /* a running target, under whose root exec= is looked for */
};

/* Adds to @tevs the events that @spec means. They belong to the set. */
int probe_set__find(struct probe_set *set, const struct section_spec *spec, tevs_t *tevs,
		    struct error *err);
/* Makes @tev exist in tracefs, if it is a probe, and reads its ID and format. */
int probe_set__create(struct probe_set *set, struct probe_trace_event *tev, struct error *err);
/* Takes @tev out of tracefs again. Every perf event on it must have been closed. */
void probe_set__remove(struct probe_trace_event *tev);
/* Removes what is left, and frees the events. */
void probe_set__exit(struct probe_set *set);

/* For the end of a run: warns of each probed file that has changed. Says if any has. */
static inline bool probe_set__report_changes(const struct probe_set *set)
{
	return user_images__report_changes(&set->binaries);
}

/* Fills in the counts of each event whose hits the kernel counts. */
void probe_set__read_counts(struct probe_set *set);

/* For the kinds' find(). Each adds a new event to the set and to @tevs, or returns NULL. */
/* A name that is taken gets a number, and a notice that tells its @place. That is NULL for an event
 * that is not recorded, which may share its name. */
struct probe_trace_event *probe_set__new_event(struct probe_set *set, const struct probe_ops *ops,
					       const char *group, const char *wanted,
					       const char *place, tevs_t *tevs);
struct probe_trace_event *probe_set__new_tracepoint(struct probe_set *set, const char *sys,
						    const char *event, tevs_t *tevs);

#endif
