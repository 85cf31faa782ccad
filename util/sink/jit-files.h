/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the perf maps and jitdump files of the recorded processes, and stores their symbols. */
#ifndef UTIL_SINK_JIT_FILES_H
#define UTIL_SINK_JIT_FILES_H

#include "util/sink/binaries.h"
#include "util/sym/jit.h"

/* The limit on the total size of JIT symbol names in one recording. */
#define JIT_NAMES_MAX (64 * MiB)

struct jit_files {
	time_t began;
	int own_tmp;
	size_t nr_settled;	   /* processes that were alive or needed at the last check */
	struct hash_map processes; /* struct jit_task, by pid */
	struct hash_map folders; /* open fds of containers' /tmp directories, by device and inode */
};

void jit_files__init(struct jit_files *files);
/*
 * Notes any mapping, to find processes with JIT code. If memory runs out, some code has no names.
 */
void jit_files__note_map(struct jit_files *files, const struct perf_record_mmap2 *map);
/*
 * Adds an annex to @annexes for each process that has JIT symbols. Unless @all is set, skips the
 * processes that have no samples according to @binaries.
 */
void jit_files__store(const struct jit_files *files, const struct binaries *binaries, bool all,
		      struct buf *annexes);
/*
 * Forgets the processes that have exited, except those for which @is_needed returns true. A run of
 * unlimited length calls this a few times a second.
 */
void jit_files__forget(struct jit_files *files, bool (*is_needed)(void *arg, u32 pid), void *arg);
void jit_files__exit(struct jit_files *files);

#endif
