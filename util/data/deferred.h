/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Joins deferred callchains, from perf record --call-graph fp,defer. Such a sample's callchain ends
 * in a cookie. The user callchain follows in a PERF_RECORD_CALLCHAIN_DEFERRED with the same cookie,
 * when the thread is about to return to user space. As in perf, samples are held until then.
 */
#ifndef UTIL_DATA_DEFERRED_H
#define UTIL_DATA_DEFERRED_H

#include "util/data/sample.h"

typedef VEC(struct held_sample *) held_samples;

/* A zeroed struct is empty and ready for use. */
struct deferred {
	struct hash_map threads; /* struct deferring_thread, by tid */
	held_samples ready;	 /* samples that deferred__next() can return */
	size_t next;		 /* index of the next sample in @ready */
	struct held_sample *given;
	VEC(u64) joined; /* the joined callchain of @given, the sample returned last */
	u64 nr_missing;	 /* samples returned without their user callchain */
};

/*
 * The next four functions return 0 or -ENOMEM. Fetch every ready sample with deferred__next()
 * before reading the next record.
 */

/* Keeps a copy of @sample, which was parsed from @record at @offset in the file. */
int deferred__hold(struct deferred *deferred, const struct sample *sample,
		   const union perf_event *record, u64 offset);
/* Handles a PERF_RECORD_CALLCHAIN_DEFERRED of @event. Returns -EBADMSG if @record is too short. */
int deferred__add_callchain(struct deferred *deferred, const struct data_event *event,
			    const union perf_event *record);
/* Makes all held samples ready. Call it at the end of the recording. */
int deferred__release_all(struct deferred *deferred);
/* Fills @sample and @offset from the next ready sample. Its pointers last until the next call. */
int deferred__next(struct deferred *deferred, struct sample *sample, u64 *offset);

void deferred__exit(struct deferred *deferred);

static inline bool deferred__has_ready(const struct deferred *deferred)
{
	return deferred->next < deferred->ready.nr;
}

#endif
