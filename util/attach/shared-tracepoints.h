/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Warns about other tools' programs on the tracepoints that we record. The kernel samples a hit
 * only if every program on the tracepoint keeps it, no matter who attached that program.
 */
#ifndef UTIL_ATTACH_SHARED_TRACEPOINTS_H
#define UTIL_ATTACH_SHARED_TRACEPOINTS_H

#include "util/base/hash-map.h"
#include "util/event/event-fds.h"

/* A zeroed struct is valid, and has seen no programs. */
struct shared_tracepoints {
	struct hash_map seen; /* a set of (program ID, tracepoint ID) pairs */
};

/* Warns once about each program that can hide hits from a kernel-sampled tracepoint in @fds. */
void shared_tracepoints__warn(struct shared_tracepoints *shared, const struct event_fds *fds);
void shared_tracepoints__exit(struct shared_tracepoints *shared);

#endif
