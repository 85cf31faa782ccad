// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/binaries.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "util/base/file.h"
#include "util/base/text.h"
#include "util/sym/build-id-store.h"
#include "util/sym/debug-file.h"

int binaries__init(struct binaries *binaries, int store)
{
	*binaries = (struct binaries){ .store = store, .sampled = calloc(PID_LIMIT / 8, 1) };
	vdso__read(&binaries->vdso);
	return binaries->sampled ? 0 : -ENOMEM;
}

static void keep_node(void *node __maybe_unused)
{
}

static void close_files(struct binary *binary)
{
	file__close(&binary->fd);
	file__close(&binary->debug_fd);
	binary->looked_for = false;
}

static void delete_binary(struct binary *binary)
{
	close_files(binary);
	free(binary->name);
	free(binary);
}

void binaries__exit(struct binaries *binaries)
{
	tdestroy(binaries->by_path, keep_node);
	vec__for_each(binary, &binaries->all)
		delete_binary(*binary);
	vec__exit(&binaries->all);
	free(binaries->sampled);
	vdso__exit(&binaries->vdso);
}

static struct build_id read_id(int fd)
{
	struct build_id id;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = dwelf_elf_begin(fd);
	id = elf__build_id(elf);
	elf_end(elf);
	return id;
}

bool binary__file_has_id(int fd, const struct build_id *id)
{
	struct build_id found = read_id(fd);

	return build_id__equal(&found, id);
}

/* Returns whether @fd is the file that @map maps. */
static bool is_mapped_file(int fd, const struct perf_record_mmap2 *map, const struct build_id *id)
{
	struct stat st;

	/* Ignore the device: on overlayfs and btrfs, stat() and MMAP records disagree on it. */
	return id->size ? binary__file_has_id(fd, id) : !fstat(fd, &st) && st.st_ino == map->ino;
}

/* Tries /proc/TID/map_files, then the path below the task's root, then the path below ours. */
int binary__open_mapped(const struct perf_record_mmap2 *map, const struct build_id *id)
{
	char *paths[] = {
		text__printf("/proc/%u/map_files/%llx-%llx", map->tid, map->start,
			     map->start + map->len),
		text__printf("/proc/%u/root%s", map->tid, map->filename),
		strdup(map->filename),
	};
	int fd = -1;

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		if (fd < 0 && paths[i]) {
			fd = file__open_regular(paths[i]);
			if (fd >= 0 && !is_mapped_file(fd, map, id))
				file__close(&fd);
		}
		free(paths[i]);
	}
	return fd;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(((const struct binary *)a)->name, ((const struct binary *)b)->name);
}

static struct binary *first_build(const struct binaries *binaries, const char *path)
{
	const struct binary key = { .name = (char *)path };
	struct binary **node = tfind(&key, &binaries->by_path, compare_paths);

	return node ? *node : NULL;
}

static struct binary *find_or_add(struct binaries *binaries, const char *path,
				  const struct build_id *id)
{
	struct binary *first = first_build(binaries, path), *binary;
	char hex[BUILD_ID_HEX_SIZE];

	for (binary = first; binary; binary = binary->next_build) {
		if (build_id__equal(&binary->id, id))
			return binary;
	}
	binary = malloc(sizeof(*binary));
	if (!binary)
		return NULL;
	*binary = (struct binary){ .path_len = strlen(path), .id = *id, .fd = -1, .debug_fd = -1 };
	binary->name = first && id->size ? text__printf("%s (%.8s)", path, build_id__hex(id, hex)) :
					   strdup(path);
	if (!binary->name || vec__append(&binaries->all, binary)) {
		free(binary->name);
		free(binary);
		return NULL;
	}
	if (!first)
		return tsearch(binary, &binaries->by_path, compare_paths) ? binary : NULL;
	binary->next_build = first->next_build;
	first->next_build = binary;
	return binary;
}

/* An MMAP2 record has the inode instead of the build ID if the build ID was not in memory. */
static struct binary *find_by_inode(struct binaries *binaries, const struct perf_record_mmap2 *map)
{
	const u64 device = makedev(map->maj, map->min);
	struct binary *binary = first_build(binaries, map->filename);
	struct build_id id = {};
	int fd;

	for (; binary; binary = binary->next_build) {
		if (binary->device == device && binary->inode == map->ino)
			return binary;
	}
	fd = binary__open_mapped(map, &id);
	if (fd >= 0)
		id = read_id(fd);
	file__close(&fd);
	binary = find_or_add(binaries, map->filename, &id);
	if (binary) {
		binary->device = device;
		binary->inode = map->ino;
	}
	return binary;
}

static bool is_cached(const struct binaries *binaries, const struct binary *binary,
		      const char *leaf)
{
	return build_id_store__has(binaries->store,
				   &(struct cache_entry){ .id = &binary->id, .leaf = leaf }, 0);
}

/* Opens the debug file inside the task's container, which readers cannot reach and may outlive. */
static int open_debug_file_inside(const struct binary *binary, const struct perf_record_mmap2 *map)
{
	struct elf_file file, debug;
	char root[32];
	int fd = -1;

	snprintf(root, sizeof(root), "/proc/%u/root", map->tid);
	if (file__is_same(root, "/") ||
	    !debug_file__open_matching(&file, &binary->id, "%s%s", root, map->filename))
		return -1;
	if (debug_file__open_below(&debug, &file, map->filename, root)) {
		fd = fcntl(debug.fd, F_DUPFD_CLOEXEC, 0);
		elf_file__close(&debug);
	}
	elf_file__close(&file);
	return fd;
}

/* Opens the files to be cached. If the binary vanished with its task, its next mapping retries. */
static void hold_files(const struct binaries *binaries, struct binary *binary,
		       const struct perf_record_mmap2 *map)
{
	if (!is_cached(binaries, binary, "elf") &&
	    (binary->fd = binary__open_mapped(map, &binary->id)) < 0)
		return;
	binary->looked_for = true;
	if (!is_cached(binaries, binary, "debug"))
		binary->debug_fd = open_debug_file_inside(binary, map);
}

struct binary *binaries__note_map(struct binaries *binaries, const struct perf_record_mmap2 *map)
{
	const bool has_id = map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID;
	const bool code = map->prot & PROT_EXEC;
	struct binary *binary;
	struct build_id id;

	if ((!code && !has_id) || map->filename[0] != '/' || map->filename[1] == '/')
		return NULL;
	if (has_id) {
		build_id__init(&id, map->build_id, map->build_id_size);
		binary = find_or_add(binaries, map->filename, &id);
	} else {
		binary = find_by_inode(binaries, map);
	}
	binaries->failed |= !binary;
	if (!binary || !binary->id.size)
		return NULL;
	if (binaries->store < 0 || !code)
		return binary;
	if (!binary->looked_for)
		hold_files(binaries, binary, map);
	return binary;
}

struct binary *binaries__note_module(struct binaries *binaries, const char *path,
				     const struct build_id *id)
{
	struct binary *binary = find_or_add(binaries, path, id);

	binaries->failed |= !binary;
	if (binary)
		binary->kernel = true;
	return binary;
}

bool binaries__is_sampled(const struct binaries *binaries, u32 pid)
{
	return pid < PID_LIMIT && binaries->sampled[pid / 8] & 1 << (pid % 8);
}

void binary__put(struct binary *binary)
{
	if (!--binary->users && !binary->needed)
		close_files(binary);
}

/* Removes @binary from the tree, unless it is a path's first build and other builds remain. */
static bool unlink_binary(struct binaries *binaries, struct binary *binary)
{
	char *path = strndup(binary->name, binary->path_len);
	struct binary *before = path ? first_build(binaries, path) : NULL;

	free(path);
	if (before == binary && !binary->next_build) {
		tdelete(binary, &binaries->by_path, compare_paths);
		return true;
	}
	while (before && before->next_build != binary)
		before = before->next_build;
	if (before)
		before->next_build = binary->next_build;
	return before;
}

void binaries__forget_unused(struct binaries *binaries)
{
	size_t kept = 0;

	vec__for_each(binary, &binaries->all) {
		if ((*binary)->users || (*binary)->kernel || !unlink_binary(binaries, *binary)) {
			binaries->all.items[kept++] = *binary;
			continue;
		}
		delete_binary(*binary);
		binaries->forgetful = true;
	}
	binaries->all.nr = kept;
}

void binaries__start_over(struct binaries *binaries)
{
	memset(binaries->sampled, 0, PID_LIMIT / 8);
	vec__for_each(binary, &binaries->all) {
		if (!(*binary)->users)
			close_files(*binary);
		(*binary)->needed = false;
	}
	binaries__forget_unused(binaries);
}

bool binaries__have_file(const struct binaries *binaries, const char *path)
{
	bool found = binaries->forgetful;

	vec__for_each(binary, &binaries->all) {
		char *own = found ? NULL : strndup((*binary)->name, (*binary)->path_len);

		found |= own && file__is_same(own, path);
		free(own);
	}
	return found;
}
