/* SPDX-License-Identifier: GPL-2.0-only */
/* What a recording holds beyond perf's format: its objects, their maps, and names. */
#ifndef UTIL_SINK_ANNEXES_H
#define UTIL_SINK_ANNEXES_H

#include "util/sink/jit-files.h"
#include "util/sink/kernel-maps.h"

struct bpf_file;

/* The user's objects in a run. All zeroes is none. */
struct run_objects {
	VEC(const struct bpf_file *) files;
};

/* Each may be called for any number of recordings. Failure sets @annexes->failed. */
void annexes__add_early(struct buf *annexes, const struct run_objects *objects);
/* For a recording's end. binaries__mark_needed() must have been called. */
void annexes__add_late(struct buf *annexes, const struct run_objects *objects,
		       const struct jit_files *jit, const struct binaries *binaries,
		       const struct kernel_maps *kernel);

#endif
