/* SPDX-License-Identifier: GPL-2.0-only */
/* The files whose code a recording's tasks have mapped, and which of them its samples need. */
#ifndef UTIL_SINK_BINARIES_H
#define UTIL_SINK_BINARIES_H

#include "util/base/buf.h"
#include "util/base/vec.h"
#include "util/data/format.h"
#include "util/sym/vdso.h"

/* One build of one path. */
struct binary {
	/*
	 * The path; from its second build on, with a part of the build ID after it. perf takes all
	 * maps of one name for one file, and would give the one build the other's symbols.
	 */
	char *name;
	size_t path_len;
	struct build_id id;
	u64 device, inode; /* where known, to spare reading the ID again */
	int fd;		   /* opened when first seen, in case the file is replaced; or -1 */
	int debug_fd;	   /* its debug file, if that is inside a container; or -1 */
	size_t users;	   /* maps of it that the task history holds */
	bool looked_for;
	bool kernel;
	bool needed;
	struct binary *next_build;
};

struct binaries {
	struct vdso vdso;
	VEC(struct binary *) all;
	void *by_path;	/* a tsearch() tree of each path's first build */
	int store;	/* the build-ID cache, or negative if nothing is to be copied there */
	u8 *sampled;	/* a bit for each pid */
	bool forgetful; /* some that were mapped are no longer in @all */
	bool failed;	/* ran out of memory */
};

/* The kernel's PID_MAX_LIMIT. */
#define PID_LIMIT (4U << 20)

int binaries__init(struct binaries *binaries, int store);
void binaries__exit(struct binaries *binaries);

/* Returns the binary that @map is of, or NULL if that is no file with a build ID. */
struct binary *binaries__note_map(struct binaries *binaries, const struct perf_record_mmap2 *map);
/* For the kernel's modules. */
struct binary *binaries__note_module(struct binaries *binaries, const char *path,
				     const struct build_id *id);
/* With its last user, a binary that is not needed gives up its files. */
void binary__put(struct binary *binary);
/* Frees those without users. No file that names them may be open. */
void binaries__forget_unused(struct binaries *binaries);
/* For another file, which has no samples yet. */
void binaries__start_over(struct binaries *binaries);

static inline void binaries__note_sample(struct binaries *binaries, u32 pid)
{
	if (pid < PID_LIMIT)
		binaries->sampled[pid / 8] |= 1 << (pid % 8);
}

/* After task_history__mark_needed(), also true of a process whose code its sampled children run. */
bool binaries__is_sampled(const struct binaries *binaries, u32 pid);

/* Whether a task may have mapped the file at @path, by any name that still leads to it. */
bool binaries__have_file(const struct binaries *binaries, const char *path);

/* Opens the file of @map, which has the build ID @id unless that is empty. Returns the fd, or -1.
 */
int binary__open_mapped(const struct perf_record_mmap2 *map, const struct build_id *id);
/* Whether the file @fd, which may be compressed, has the build ID @id. */
bool binary__file_has_id(int fd, const struct build_id *id);

#endif
