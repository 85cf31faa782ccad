/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses samples a few places ahead of their turn. That leaves time to bring their entries in the
 * reader's cache in from memory, for which it would otherwise wait longer than all else takes.
 */
#ifndef UTIL_ANALYZE_LOOKAHEAD_H
#define UTIL_ANALYZE_LOOKAHEAD_H

#include "util/analyze/fingerprint.h"
#include "util/analyze/machine.h"
#include "util/data/feed.h"
#include "util/data/sample.h"

#define LOOKAHEAD_SLOTS 16

struct parsed_sample {
	const struct timed_record *record; /* NULL in a free slot */
	struct sample sample;
	struct fingerprint addresses; /* its ip and recorded callchain */
	struct fingerprint guess;     /* at its whole fingerprint */
};

struct lookahead {
	const struct feed *feed;
	const struct machine *machine;
	bool callchains;
	const struct fingerprint_cache *cache; /* or NULL */
	size_t value_size;		       /* how much of each value to bring in */
	struct parsed_sample slots[LOOKAHEAD_SLOTS];
	struct parsed_sample unqueued;
};

/* For the sample that @feed has just returned. The result lasts until the next call. NULL if
 * damaged. */
struct parsed_sample *lookahead__take(struct lookahead *ahead, const struct timed_record *record);

/* Adds what decides how a sample's addresses are read and shown. */
static inline struct fingerprint fingerprint__in_context(struct fingerprint print,
							 const struct machine *machine,
							 const struct thread *thread,
							 const struct data_event *event)
{
	fingerprint__add(&print, thread->maps->version, machine->kernel.maps.version);
	fingerprint__add(&print, (uintptr_t)thread->comm, event->index);
	return print;
}

#endif
