/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in which a recording's processes name their JIT code, to be kept with it. */
#ifndef UTIL_SINK_JIT_FILES_H
#define UTIL_SINK_JIT_FILES_H

#include "util/sink/binaries.h"
#include "util/sym/jit.h"

/* Of the names in one recording. */
#define JIT_NAMES_MAX (64 * MiB)

struct jit_files {
	time_t began;
	int own_tmp;
	size_t nr_settled;	   /* processes that were alive or needed at the last look */
	struct hash_map processes; /* by pid */
	struct hash_map folders; /* other /tmp folders than ours, held open, by device and inode */
};

void jit_files__init(struct jit_files *files);
/* Takes any mapping. If memory runs out, some code is left without names. */
void jit_files__note_map(struct jit_files *files, const struct perf_record_mmap2 *map);
/* Adds an annex for each process that has names, and unless @all, has samples by @binaries. */
void jit_files__store(const struct jit_files *files, const struct binaries *binaries, bool all,
		      struct buf *annexes);
/*
 * For a run without end, to be called a few times a second. Lets go of the processes that have
 * gone, unless @is_needed.
 */
void jit_files__forget(struct jit_files *files, bool (*is_needed)(void *arg, u32 pid), void *arg);
void jit_files__exit(struct jit_files *files);

#endif
