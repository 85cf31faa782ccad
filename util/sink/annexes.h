/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds a recording's annexes: its BPF objects, their maps, and JIT and module symbols. */
#ifndef UTIL_SINK_ANNEXES_H
#define UTIL_SINK_ANNEXES_H

#include "util/sink/jit-files.h"
#include "util/sink/kernel-maps.h"

struct bpf_file;

/* The user's BPF objects in a run. A zeroed struct is empty. */
struct run_objects {
	VEC(const struct bpf_file *) files;
};

/*
 * Adds @objects to @annexes, for the start of a recording. Both functions here may be called for
 * any number of recordings, and set @annexes->failed on failure.
 */
void annexes__add_early(struct buf *annexes, const struct run_objects *objects);
/*
 * Adds the maps' contents and the JIT and module symbols, for the end of a recording. Call
 * task_history__mark_needed() first.
 */
void annexes__add_late(struct buf *annexes, const struct run_objects *objects,
		       const struct jit_files *jit, const struct binaries *binaries,
		       const struct kernel_maps *kernel);

#endif
