// SPDX-License-Identifier: GPL-2.0-only
/*
 * A JIT may write its symbols as late as its exit, so they are read when the recording ends. By
 * then a container may be gone, and only the files and directories that we opened earlier are
 * reachable.
 */
#include "util/sink/jit-files.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "util/annex/symbols.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/sys/procfs.h"

struct jit_task {
	struct jit_process process;
	u32 pid;
	bool gone;     /* had exited at the last check, so its samples are all drained */
	bool outdated; /* has execed since, and may now be in a container, as runc's child is */
	int tmp;       /* fd of the process's /tmp, which struct jit_files owns */
	int map, dump; /* fds, or negative; a perf map is held open only outside our own /tmp */
};

void jit_files__init(struct jit_files *files)
{
	*files = (struct jit_files){ .began = time(NULL),
				     .own_tmp = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC) };
}

static int find_tmp(struct jit_files *files, pid_t pid)
{
	int fd = jit_process__open_tmp(pid), *held = NULL;
	struct stat st, own = {};
	bool added = false;

	fstat(files->own_tmp, &own);
	if (fd >= 0 && !fstat(fd, &st) && (st.st_dev != own.st_dev || st.st_ino != own.st_ino)) {
		const u64 key[] = { st.st_dev, st.st_ino };

		held = hash_map__findnew(&files->folders, key, sizeof(key), sizeof(*held), &added);
	}
	if (added)
		*held = fd;
	else
		file__close(&fd);
	return held ? *held : files->own_tmp;
}

static void look_at_task(struct jit_files *files, struct jit_task *task, u32 pid)
{
	/* These defaults remain if the process has already exited. */
	*task = (struct jit_task){ .process = { pid, geteuid(), files->began },
				   .pid = pid,
				   .tmp = find_tmp(files, pid),
				   .map = -1,
				   .dump = -1 };
	jit_process__read(&task->process, pid);
}

void jit_files__note_map(struct jit_files *files, const struct perf_record_mmap2 *map)
{
	const bool is_dump = jit__is_dump(map->filename);
	struct jit_task *task;
	bool added;

	/* Every exec maps the vDSO, so this mapping reveals an exec. */
	if (strcmp(map->filename, VDSO_NAME) == 0 &&
	    (task = hash_map__find(&files->processes, &map->pid, sizeof(map->pid))))
		task->outdated = true;
	if (!(map->prot & PROT_EXEC) ||
	    !(is_dump || jit__is_memory(map->filename) || map->flags & MAP_HUGETLB))
		return;
	task = hash_map__findnew(&files->processes, &map->pid, sizeof(map->pid), sizeof(*task),
				 &added);
	if (!task)
		return;
	if (task->outdated && !procfs__has_gone(map->pid)) {
		const int dump = task->dump;

		file__close(&task->map);
		look_at_task(files, task, map->pid);
		task->dump = dump;
	} else if (added) {
		look_at_task(files, task, map->pid);
	}
	if (task->map < 0 && task->tmp != files->own_tmp)
		task->map = jit_process__open_map(&task->process, task->tmp);
	if (is_dump) {
		const int dump = binary__open_mapped(map, &(struct build_id){});

		if (dump >= 0) {
			file__close(&task->dump);
			task->dump = dump;
		}
	}
}

struct storing {
	struct buf body;
	u64 room;
	bool any, cut;
};

static int store_symbol(const struct jit_symbol *symbol, void *arg)
{
	struct storing *storing = arg;
	const u64 size = strlen(symbol->name) + 1;

	storing->cut |= size > storing->room;
	if (size > storing->room)
		return -EFBIG;
	storing->room -= size;
	storing->any = true;
	stored_symbols__add(&storing->body, symbol);
	return 0;
}

static void store_task(const struct jit_task *task, struct storing *storing)
{
	struct jit_file map = {}, dump = { .is_dump = true };
	int fresh = jit_process__open_map(&task->process, task->tmp);
	const int fd = fresh < 0 ? task->map : fresh;

	if (fd >= 0) {
		storing->cut |= jit_file__keep_last(&map, fd, storing->room);
		jit_file__read(&map, fd, store_symbol, storing);
	} else if (fresh == -EPERM) {
		pr_warning("the perf map of process %u is left out: it is not a plain file of "
			   "that process's user",
			   task->pid);
	}
	/* Drop a partly read jitdump, which would give old names to memory that was reused. */
	if (task->dump >= 0 && jit_file__read(&dump, task->dump, store_symbol, storing))
		storing->any = false;
	jit_file__exit(&map);
	jit_file__exit(&dump);
	file__close(&fresh);
}

void jit_files__store(const struct jit_files *files, const struct binaries *binaries, bool all,
		      struct buf *annexes)
{
	struct storing storing = { .room = JIT_NAMES_MAX };
	char name[32];

	hash_map__for_each(struct jit_task, task, &files->processes) {
		if (!all && !binaries__is_sampled(binaries, task->pid))
			continue;
		snprintf(name, sizeof(name), JIT_MAP_PATH, task->pid);
		stored_symbols__start(&storing.body, name, 0);
		storing.any = false;
		store_task(task, &storing);
		if (storing.any)
			annex__add(annexes, ANNEX_SYMBOLS, &storing.body);
	}
	if (storing.cut)
		pr_warning("the names of JIT code pass the limit of %llu MiB, so some are not kept",
			   JIT_NAMES_MAX / MiB);
	buf__exit(&storing.body);
}

/* A hash_map has no removal, so the entries to keep move to a new one. */
static void keep_used_folders(struct jit_files *files)
{
	struct hash_map old = files->folders;

	files->folders = (struct hash_map){};
	hash_map__for_each(int, fd, &old) {
		int *kept = NULL;

		hash_map__for_each(struct jit_task, task, &files->processes) {
			if (task->tmp != *fd)
				continue;
			kept = hash_map__findnew(&files->folders, hash_map__key(fd),
						 2 * sizeof(u64), sizeof(*kept), NULL);
			task->tmp = kept ? *fd : -1;
		}
		if (kept)
			*kept = *fd;
		else
			file__close(fd);
	}
	hash_map__exit(&old);
}

void jit_files__forget(struct jit_files *files, bool (*is_needed)(void *arg, u32 pid), void *arg)
{
	struct hash_map old = files->processes;

	if (old.nr <= files->nr_settled + files->nr_settled / 8)
		return;
	files->processes = (struct hash_map){};
	files->nr_settled = 0;
	hash_map__for_each(struct jit_task, task, &old) {
		const bool was_gone = task->gone;
		struct jit_task *kept = NULL;

		task->gone = procfs__has_gone(task->pid);
		if (!was_gone || !task->gone || is_needed(arg, task->pid))
			kept = hash_map__findnew(&files->processes, &task->pid, sizeof(task->pid),
						 sizeof(*kept), NULL);
		if (kept) {
			*kept = *task;
			files->nr_settled += was_gone || !task->gone;
		} else {
			file__close(&task->map);
			file__close(&task->dump);
		}
	}
	hash_map__exit(&old);
	keep_used_folders(files);
}

void jit_files__exit(struct jit_files *files)
{
	hash_map__for_each(struct jit_task, task, &files->processes) {
		file__close(&task->map);
		file__close(&task->dump);
	}
	hash_map__for_each(int, fd, &files->folders)
		file__close(fd);
	hash_map__exit(&files->processes);
	hash_map__exit(&files->folders);
	if (files->began)
		file__close(&files->own_tmp);
}
