/* SPDX-License-Identifier: GPL-2.0-only */
/* Tracks the executables and libraries that the recorded tasks map, and which ones samples need. */
#ifndef UTIL_SINK_BINARIES_H
#define UTIL_SINK_BINARIES_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/data/format.h"
#include "util/sym/vdso.h"

/* One build of the file at one path. */
struct binary {
	/*
	 * The path. For a second or later build at that path, the start of the build ID is
	 * appended. perf treats all mappings with the same name as one file, and would otherwise
	 * give one build the symbols of another.
	 */
	char *name;
	size_t path_len;
	struct build_id id;
	u64 device, inode; /* if known; saves reading the build ID again */
	int fd;		   /* opened when first seen, in case the file is replaced; or -1 */
	int debug_fd;	   /* the debug file, if that is inside a container; or -1 */
	size_t users;	   /* MMAP records of it in the task history */
	bool looked_for;
	bool kernel;
	bool needed;
	struct binary *next_build;
};

struct binaries {
	struct vdso vdso;
	VEC(struct binary *) all;
	void *by_path;	/* a tsearch() tree of each path's first build */
	int store;	/* fd of the build-ID cache, or negative to cache nothing */
	u8 *sampled;	/* a bit for each pid that has samples */
	bool forgetful; /* some mapped binaries have been dropped from @all */
	bool failed;	/* ran out of memory */
};

/* The kernel's PID_MAX_LIMIT. */
#define PID_LIMIT (4U << 20)

int binaries__init(struct binaries *binaries, int store);
void binaries__exit(struct binaries *binaries);

/*
 * Adds the file that @map maps, and returns its binary, which @binaries owns. Returns NULL if the
 * mapping is not of a file with a build ID.
 */
struct binary *binaries__note_map(struct binaries *binaries, const struct perf_record_mmap2 *map);
/* Adds the kernel module at @path, and returns its binary, or NULL when out of memory. */
struct binary *binaries__note_module(struct binaries *binaries, const char *path,
				     const struct build_id *id);
/* Drops a user of @binary. After the last user, closes its fds unless a sample needs it. */
void binary__put(struct binary *binary);
/* Frees the binaries that have no users. No recording that names them may be open. */
void binaries__forget_unused(struct binaries *binaries);
/* Resets the sampled and needed marks, for a new recording file. */
void binaries__start_over(struct binaries *binaries);

static inline void binaries__note_sample(struct binaries *binaries, u32 pid)
{
	if (pid < PID_LIMIT)
		binaries->sampled[pid / 8] |= 1 << (pid % 8);
}

/*
 * Returns whether process @pid has samples. After task_history__mark_needed(), this is also true of
 * a process whose mappings a sampled child has inherited.
 */
bool binaries__is_sampled(const struct binaries *binaries, u32 pid);

/* Returns whether a task may have mapped the file at @path, by any name that still leads to it. */
bool binaries__have_file(const struct binaries *binaries, const char *path);

/*
 * Opens the file that @map maps, and checks it against the build ID @id, or by inode if @id is
 * empty. Returns an fd for the caller to close, or -1.
 */
int binary__open_mapped(const struct perf_record_mmap2 *map, const struct build_id *id);
/* Returns whether the ELF file @fd, which may be compressed, has the build ID @id. */
bool binary__file_has_id(int fd, const struct build_id *id);

#endif
