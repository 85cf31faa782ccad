/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps the maps behind perf_bpf_is_target() true. The threads that are there at the start go in by
 * tid. Small programs on raw tracepoints add each new task, by its address, before it first runs,
 * and take it out as it exits. perf-bpf.h has the other half.
 */
#ifndef UTIL_RECORD_FOLLOWER_H
#define UTIL_RECORD_FOLLOWER_H

#include "util/object/map-list.h"
#include "util/record/target.h"

/* All zeroes is one for an object that never asks. */
struct follower {
	const struct loaded_map *config, *tasks;
	VEC(int) links;
};

/* Does nothing unless @maps has those of PERF_BPF_DECLARE_TARGET(). */
int follower__start(struct follower *follower, const map_list_t *maps, struct target *target,
		    bool inherit, struct error *err);
/* Warns if there were more tasks than its map holds. */
void follower__warn(const struct follower *follower);
void follower__exit(struct follower *follower);

#endif
