/* SPDX-License-Identifier: GPL-2.0-only */
/* The files in which a JIT compiler names its code: perf-PID.map, and a jitdump. */
#ifndef UTIL_SYM_JIT_H
#define UTIL_SYM_JIT_H

#include <time.h>

#include "util/base/hash-map.h"

#define JIT_MAP_PATH "/tmp/perf-%d.map"

struct jit_symbol {
	u64 time; /* by CLOCK_MONOTONIC, or 0 if it is not known */
	u64 start, size;
	const char *name; /* lasts until the callback returns */
};

typedef int (*jit_symbol_fn)(const struct jit_symbol *symbol, void *arg);

/* Set @is_dump, and leave the rest zero. */
struct jit_file {
	bool is_dump;
	u64 size;	       /* when it was last read */
	u64 offset;	       /* how far it has been read */
	struct hash_map names; /* of a dump's functions, by their numbers */
};

/*
 * Calls @fn for each entry that has been added to the file @fd since the last call, until it
 * returns non-zero. Returns that, 0 or -ENOMEM. What cannot be read or makes no sense is passed
 * over.
 */
int jit_file__read(struct jit_file *file, int fd, jit_symbol_fn fn, void *arg);
/* Makes the next read of a map start at a line in its last @size bytes. False if that is all. */
bool jit_file__keep_last(struct jit_file *file, int fd, u64 size);
void jit_file__exit(struct jit_file *file);

/* Whether a mapping of this name is of memory, and not of a file. So is a memfd's. */
bool jit__is_memory(const char *path);
/* A JIT maps its dump as code, so that the recording has its path. */
bool jit__is_dump(const char *path);

/* What it takes to find a process's map, and to tell it from a leftover or a plant. */
struct jit_process {
	pid_t own_pid; /* in its own PID namespace */
	uid_t uid;
	time_t started;
};

/* Leaves @process as it is if @pid has gone. */
void jit_process__read(struct jit_process *process, pid_t pid);
/* Opens its map in the folder @tmp, which is its /tmp. Returns the fd, or a negative errno. */
int jit_process__open_map(const struct jit_process *process, int tmp);
/* Returns an O_PATH fd of the /tmp that @pid sees, or a negative errno. */
int jit_process__open_tmp(pid_t pid);

#endif
