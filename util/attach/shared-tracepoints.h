/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel keeps a hit of a tracepoint only if every program there does, whoever attached it. */
#ifndef UTIL_ATTACH_SHARED_TRACEPOINTS_H
#define UTIL_ATTACH_SHARED_TRACEPOINTS_H

#include "util/base/hash-map.h"
#include "util/event/event-fds.h"

/* All zeroes has seen no program yet. */
struct shared_tracepoints {
	struct hash_map seen; /* pairs of a program's ID and a tracepoint's */
};

/* Warns of each new program that can hide hits from a tracepoint that the kernel samples for us. */
void shared_tracepoints__warn(struct shared_tracepoints *shared, const struct event_fds *fds);
void shared_tracepoints__exit(struct shared_tracepoints *shared);

#endif
