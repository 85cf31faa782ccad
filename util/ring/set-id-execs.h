/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * When a task execs a set-user-ID or set-group-ID file, or one that it may not read, the kernel
 * takes its perf events away, even root's. The tracker then sees the exec and an exit, with no map
 * of the new program between them.
 */
#ifndef UTIL_RING_SET_ID_EXECS_H
#define UTIL_RING_SET_ID_EXECS_H

#include "util/base/buf.h"
#include "util/base/hash-map.h"
#include "util/data/format.h"

/* All zeroes has seen none. */
struct set_id_execs {
	/* A task's records may lie in several rings, so each is judged a round after it has come.
	 */
	struct hash_map recent, older; /* by tid */
	u64 count;
	char first_name[16];
};

/* Takes any record of the tracker's. */
void set_id_execs__note(struct set_id_execs *execs, const struct perf_event_header *record,
			u64 time);
void set_id_execs__end_round(struct set_id_execs *execs);
/* After the last round: warns if there were any. */
void set_id_execs__warn(struct set_id_execs *execs);
void set_id_execs__exit(struct set_id_execs *execs);

#endif
