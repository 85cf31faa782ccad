/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detects tasks that lost their perf events in an exec. When a task execs a set-user-ID or
 * set-group-ID file, or one that it may not read, the kernel removes its perf events, even root's.
 * The tracker then sees the exec's COMM record and an EXIT record, with no MMAP between them.
 */
#ifndef UTIL_RING_SET_ID_EXECS_H
#define UTIL_RING_SET_ID_EXECS_H

#include "util/base/buf.h"
#include "util/base/hash-map.h"
#include "util/data/format.h"

/* A zeroed struct is ready for use. */
struct set_id_execs {
	/* A task's records may be in several ring buffers, so it is judged one round later. */
	struct hash_map recent, older; /* struct task_times, by tid */
	u64 count;
	char first_name[16];
};

/* Notes any tracker @record, whose timestamp is @time. */
void set_id_execs__note(struct set_id_execs *execs, const struct perf_event_header *record,
			u64 time);
void set_id_execs__end_round(struct set_id_execs *execs);
/* Prints a warning if any task lost its events. Call it after the last round. */
void set_id_execs__warn(struct set_id_execs *execs);
void set_id_execs__exit(struct set_id_execs *execs);

#endif
