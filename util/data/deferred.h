/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Deferred callchains, from perf record --call-graph fp,defer. A sample's callchain ends in a
 * cookie. The user part comes with the same cookie in a record of its own, when the thread is about
 * to return to user space. Samples are held until then, as in perf.
 */
#ifndef UTIL_DATA_DEFERRED_H
#define UTIL_DATA_DEFERRED_H

#include "util/data/sample.h"

typedef VEC(struct held_sample *) held_samples;

/* All zeroes is an empty one. */
struct deferred {
	struct hash_map threads; /* by tid */
	held_samples ready;	 /* those that need wait no longer */
	size_t next;		 /* in @ready */
	struct held_sample *given;
	VEC(u64) joined; /* the callchain of @given */
	u64 nr_missing;	 /* samples that were given without their user part */
};

/* Each of these gives 0 or -ENOMEM. Take all that is ready before the next record is read. */

/* Keeps a copy of @sample, which was parsed from @record at @offset in the file. */
int deferred__hold(struct deferred *deferred, const struct sample *sample,
		   const union perf_event *record, u64 offset);
/* Takes a CALLCHAIN_DEFERRED record of @event. Gives -EBADMSG if it is too short. */
int deferred__add_callchain(struct deferred *deferred, const struct data_event *event,
			    const union perf_event *record);
/* For the end of the recording: makes all samples ready. */
int deferred__release_all(struct deferred *deferred);
/* Gives the next sample that is ready. What it points at lasts until the next call. */
int deferred__next(struct deferred *deferred, struct sample *sample, u64 *offset);

void deferred__exit(struct deferred *deferred);

static inline bool deferred__has_ready(const struct deferred *deferred)
{
	return deferred->next < deferred->ready.nr;
}

#endif
