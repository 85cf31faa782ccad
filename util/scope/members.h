/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Which tasks were the target's, and when. A bpf-output event cannot be inherited, so it is opened
 * on whole CPUs, and its samples are sorted out by what the tracker reports. All times must be from
 * a clock that the CPUs share.
 */
#ifndef UTIL_SCOPE_MEMBERS_H
#define UTIL_SCOPE_MEMBERS_H

#include "util/base/hash-map.h"
#include "util/data/format.h"
#include "util/scope/target.h"

/* All zeroes is a set that holds everybody. */
struct members {
	bool in_use;
	bool failed;	       /* ran out of memory */
	struct hash_map tasks; /* by tid */
};

/* Call once the tracker is enabled, or will be by the exec. */
int members__init(struct members *members, struct target *target, struct error *err);
/* Takes any record of the tracker's. A task's records must come before its samples. */
void members__note(struct members *members, const struct perf_event_header *record, u64 time);
/* Without @inherit, only the threads that were there from the start count. */
bool members__has(const struct members *members, u32 pid, u32 tid, u64 time, bool inherit);
void members__exit(struct members *members);

#endif
