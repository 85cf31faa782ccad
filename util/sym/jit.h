/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the files in which JIT compilers name their code: perf maps (perf-PID.map) and jitdumps. */
#ifndef UTIL_SYM_JIT_H
#define UTIL_SYM_JIT_H

#include <time.h>

#include "util/base/hash-map.h"

#define JIT_MAP_PATH "/tmp/perf-%d.map"

struct jit_symbol {
	u64 time; /* in CLOCK_MONOTONIC, or 0 if unknown */
	u64 start, size;
	const char *name; /* valid until the callback returns */
};

typedef int (*jit_symbol_fn)(const struct jit_symbol *symbol, void *arg);

/* The state of reading one perf map or jitdump. Set @is_dump, and leave the rest zero. */
struct jit_file {
	bool is_dump;
	u64 size;	/* the file's size at the last read */
	u64 offset;	/* where the next read starts */
	char tail[128]; /* perf map only: the end of the line before @offset */
	u8 tail_size;
	struct hash_map names; /* jitdump only: function names by code index */
};

/*
 * Calls @fn for each entry that was added to the file @fd since the last call, or for all entries
 * if the file was rewritten. Stops when @fn returns non-zero, and returns that value. Otherwise
 * returns 0 or -ENOMEM. Unreadable and malformed entries are skipped.
 */
int jit_file__read(struct jit_file *file, int fd, jit_symbol_fn fn, void *arg);
/*
 * Limits the next read of a perf map to the whole lines in its last @size bytes. Returns false, and
 * changes nothing, if the file is no larger than @size.
 */
bool jit_file__keep_last(struct jit_file *file, int fd, u64 size);
void jit_file__exit(struct jit_file *file);

/*
 * Whether a mapping named @path is anonymous memory rather than a file. A memfd counts as memory.
 */
bool jit__is_memory(const char *path);
/*
 * Whether @path names a jitdump. A JIT compiler maps its jitdump as executable, so that the
 * recording gets an mmap record with the path.
 */
bool jit__is_dump(const char *path);

/*
 * What is needed to find a process's perf map, and to reject one that an earlier process left
 * behind or that another user planted.
 */
struct jit_process {
	pid_t own_pid; /* the process's PID in its own PID namespace */
	uid_t uid;
	time_t started;
};

/* Fills @process from /proc. Leaves @process unchanged if @pid has exited. */
void jit_process__read(struct jit_process *process, pid_t pid);
/*
 * Opens the perf map of @process. @tmp is an fd of the process's /tmp. Returns the map's fd, or a
 * negative errno.
 */
int jit_process__open_map(const struct jit_process *process, int tmp);
/* Returns an O_PATH fd of the /tmp that @pid sees, or a negative errno. */
int jit_process__open_tmp(pid_t pid);

#endif
