// SPDX-License-Identifier: GPL-2.0-only
#include "util/image/exec-path.h"

#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sys/arch.h"
#include "util/sys/procfs.h"

#define DELETED	     " (deleted)"
#define LIBRARY_DIRS "/lib64:/usr/lib64:/lib:/usr/lib:/usr/local/lib"

/* ld.so.cache has this header and then its entries. String offsets count from the header. */
#define CACHE_MAGIC	  "glibc-ld.so.cache1.1"
#define CACHE_HEADER_SIZE 48

struct ld_cache_entry {
	u32 flags, name, path, os_version;
	u64 hwcap;
};

struct lookup {
	const char *name;
	pid_t task;
	char root[32];	    /* /proc/PID/root if the task's root or mounts differ, else "" */
	char top[PATH_MAX]; /* the prefix that the kernel shows on paths under that root */
	struct exec_path *found;
	char rival[PATH_MAX]; /* a second library that also matches the name */
	/* A deleted file that the task still runs: its path in map_files, and its former name. */
	char old_copy[80], old_name[PATH_MAX];
};

static void find_root(struct lookup *lookup)
{
	char root[sizeof(lookup->root)], mounts[32];

	snprintf(root, sizeof(root), "/proc/%d/root", lookup->task);
	snprintf(mounts, sizeof(mounts), "/proc/%d/ns/mnt", lookup->task);
	if (!lookup->task ||
	    (file__is_same(root, "/") && file__is_same(mounts, "/proc/self/ns/mnt")) ||
	    readlink(root, lookup->top, sizeof(lookup->top) - 1) < 0)
		return;
	memcpy(lookup->root, root, sizeof(root));
	if (strcmp(lookup->top, "/") == 0)
		lookup->top[0] = '\0';
}

static const char *below_top(const struct lookup *lookup, const char *path)
{
	const char *rest = text__after(path, lookup->top);

	return rest && *rest == '/' ? rest : path;
}

/* Resolves @path under @root. A symlink to an absolute path must not escape to our own root. */
static int resolve(const struct lookup *lookup, const char *root, const char *path,
		   struct exec_path *out)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	char link[32], target[PATH_MAX] = "";
	int dir, fd, ret;

	out->root_len = strlen(root);
	snprintf(out->link, sizeof(out->link), "%s", *root ? "" : path);
	if (!*root)
		return realpath(path, out->path) ? 0 : -errno;
	dir = open(root, O_PATH | O_CLOEXEC);
	fd = dir < 0 ? -1 : syscall(SYS_openat2, dir, path, &how, sizeof(how));
	snprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	ret = fd < 0 || readlink(link, target, sizeof(target) - 1) < 0 ? -errno : 0;
	file__close(&fd);
	file__close(&dir);
	if (snprintf(out->path, PATH_MAX, "%s%s", root, below_top(lookup, target)) >= PATH_MAX)
		return -ENAMETOOLONG;
	return ret;
}

/* Rejects linker scripts such as libc.so, and libraries of other architectures. */
static bool is_native_elf(const char *path)
{
	int fd = file__open_regular(path);
	Elf64_Ehdr header;
	bool native = fd >= 0 && read(fd, &header, sizeof(header)) == sizeof(header) &&
		      memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
		      header.e_ident[EI_CLASS] == ELFCLASS64 &&
		      header.e_machine == host_arch.elf_machine;

	file__close(&fd);
	return native;
}

/* "c", "libc", "libc.so" and "libc.so.6" all mean libc.so.6. */
static bool names_library(const char *name, const char *file)
{
	const char *rest = text__after(file, name);

	if (!rest && text__after(file, "lib"))
		rest = text__after(file + strlen("lib"), name);
	if (rest && !strstr(name, ".so"))
		rest = text__after(rest, ".so");
	return rest && (!*rest || *rest == '.');
}

static void offer(struct lookup *lookup, const char *path)
{
	struct exec_path other;

	if (resolve(lookup, lookup->root, path, &other) || !is_native_elf(other.path))
		return;
	if (!*lookup->found->path)
		*lookup->found = other;
	else if (strcmp(basename(other.path), basename(lookup->found->path)) != 0)
		memcpy(lookup->rival, other.path, PATH_MAX);
}

/* Copies the path of @map, relative to the task's root, to @path. Returns true if it is deleted. */
static bool read_map_path(const struct lookup *lookup, const struct proc_map *map, char *path)
{
	const bool deleted = text__ends_with(map->path, DELETED);
	const char *below = below_top(lookup, map->path);

	snprintf(path, PATH_MAX, "%.*s", (int)(strlen(below) - (deleted ? strlen(DELETED) : 0)),
		 below);
	return deleted;
}

/* Opening a file in /proc/PID/map_files needs CAP_SYS_ADMIN or CAP_CHECKPOINT_RESTORE. */
static void note_old_copy(struct lookup *lookup, const struct proc_map *map, const char *path)
{
	snprintf(lookup->old_name, sizeof(lookup->old_name), "%s", path);
	snprintf(lookup->old_copy, sizeof(lookup->old_copy),
		 "/proc/%d/map_files/%" PRIx64 "-%" PRIx64, lookup->task, map->start, map->end);
}

static int offer_mapped(const struct proc_map *map, void *arg)
{
	struct lookup *lookup = arg;
	char path[PATH_MAX];
	const bool deleted = read_map_path(lookup, map, path);
	const char *file = basename(path);

	if (*path != '/' || (strcmp(file, lookup->name) != 0 && !names_library(lookup->name, file)))
		return 0;
	if (!deleted)
		offer(lookup, path);
	else if (map->prot & PROT_EXEC)
		note_old_copy(lookup, map, path);
	return 0;
}

struct path_match {
	struct lookup *lookup;
	const char *dir;   /* the resolved directory of the requested path */
	const char *today; /* the file that the requested path resolves to now, or "" */
	bool maps_it;
};

/* After an upgrade, libx.so.1 links to libx.so.1.3 while the task still runs libx.so.1.2. */
static int match_mapped(const struct proc_map *map, void *arg)
{
	struct path_match *match = arg;
	const char *wanted = basename(match->lookup->name);
	char path[PATH_MAX];
	const bool deleted = read_map_path(match->lookup, map, path);
	const bool same = strcmp(path, match->today) == 0;
	const char *file = text__after(path, match->dir);

	if (!(map->prot & PROT_EXEC) || *path != '/')
		return 0;
	match->maps_it |= same && !deleted;
	if (deleted && (same || (file && file + 1 == basename(path) &&
				 (strcmp(file + 1, wanted) == 0 ||
				  (strstr(wanted, ".so") && names_library(wanted, file + 1))))))
		note_old_copy(match->lookup, map, path);
	return 0;
}

static void look_for_old_copy(struct lookup *lookup, const char *root, bool exists)
{
	char *folder = strndup(lookup->name, basename(lookup->name) - lookup->name);
	struct path_match match = { lookup, .today = "" };
	struct exec_path dir;

	match.dir =
		folder && !resolve(lookup, root, folder, &dir) ? dir.path + dir.root_len : folder;
	if (exists)
		match.today = lookup->found->path + lookup->found->root_len;
	if (folder)
		procfs__for_each_map(lookup->task, match_mapped, &match);
	if (match.maps_it)
		*lookup->old_copy = '\0';
	free(folder);
}

static int take_old_copy(const struct lookup *lookup, struct error *err)
{
	*lookup->found = (struct exec_path){};
	snprintf(lookup->found->path, PATH_MAX, "%s", lookup->old_copy);
	if (access(lookup->old_copy, R_OK))
		return error__sys(
			err, errno,
			"process %d runs a copy of %s that has been replaced, and %s cannot be opened",
			lookup->task, lookup->old_name, lookup->old_copy);
	pr_notice(
		"%s has been replaced or deleted, so the copy that process %d still runs is probed, and no newer one",
		lookup->old_name, lookup->task);
	return 0;
}

static void offer_libraries(struct lookup *lookup, const char *dir)
{
	struct exec_path real;
	DIR *entries = resolve(lookup, lookup->root, dir, &real) ? NULL : opendir(real.path);

	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		char *path = names_library(lookup->name, entry->d_name) ?
				     text__printf("%s/%s", dir, entry->d_name) :
				     NULL;

		if (path)
			offer(lookup, path);
		free(path);
	}
	if (entries)
		closedir(entries);
}

static void offer_program(struct lookup *lookup, const char *dir)
{
	char *path = text__printf("%s/%s", dir, lookup->name);

	if (path)
		offer(lookup, path);
	free(path);
}

static void search_dirs(struct lookup *lookup, const char *list,
			void (*fn)(struct lookup *lookup, const char *dir))
{
	char *copy = list ? strdup(list) : NULL;

	for (char *rest = copy; rest && !*lookup->found->path;)
		fn(lookup, strsep(&rest, ":"));
	free(copy);
}

static void search_cache(struct lookup *lookup)
{
	struct exec_path file;
	struct buf cache = {};
	struct ld_cache_entry entry;
	const char *start;
	size_t size;
	u32 nr = 0;

	if (*lookup->found->path || resolve(lookup, lookup->root, "/etc/ld.so.cache", &file))
		return;
	file__read(&cache, "%s", file.path);
	start = memmem(buf__text(&cache), cache.len, CACHE_MAGIC, strlen(CACHE_MAGIC));
	size = start ? cache.data + cache.len - start : 0;
	if (size > CACHE_HEADER_SIZE)
		memcpy(&nr, start + strlen(CACHE_MAGIC), sizeof(nr));
	for (size_t at = CACHE_HEADER_SIZE; nr-- && at + sizeof(entry) <= size;
	     at += sizeof(entry)) {
		memcpy(&entry, start + at, sizeof(entry));
		if (entry.name < size && entry.path < size &&
		    names_library(lookup->name, start + entry.name))
			offer(lookup, start + entry.path);
	}
	buf__exit(&cache);
}

static int find_by_name(struct lookup *lookup, struct error *err)
{
	struct exec_path *found = lookup->found;

	if (lookup->task)
		procfs__for_each_map(lookup->task, offer_mapped, lookup);
	if (!*found->path && *lookup->old_copy)
		return take_old_copy(lookup, err);
	if (!*found->path && is_native_elf(lookup->name) && !realpath(lookup->name, found->path))
		*found->path = '\0';
	search_dirs(lookup, getenv("PATH"), offer_program);
	search_dirs(lookup, *lookup->root ? NULL : getenv("LD_LIBRARY_PATH"), offer_libraries);
	search_cache(lookup);
	search_dirs(lookup, LIBRARY_DIRS, offer_libraries);
	if (*lookup->rival) {
		error__set(err, EINVAL, "%s could be %s or %s", lookup->name, found->path,
			   lookup->rival);
		return error__hint(err, "give the version or the path");
	}
	/* Accept any file in the current directory. The caller reports why it cannot be probed. */
	if (*found->path || realpath(lookup->name, found->path))
		return 0;
	error__set(err, ENOENT,
		   "cannot open %s: it is no file here, no program on PATH and no library",
		   lookup->name);
	return error__hint(err, "give its path; a script has no functions to probe");
}

int exec_path__find(struct exec_path *found, const char *name, pid_t task, struct error *err)
{
	struct lookup lookup = { .name = name, .task = task, .found = found };
	bool inside;
	int ret;

	*found = (struct exec_path){};
	find_root(&lookup);
	if (!strchr(name, '/'))
		return find_by_name(&lookup, err);
	/* realpath() would turn /proc/PID/root/bin/sh into our own /bin/sh. */
	if (text__after(name, "/proc/") && strlen(name) < PATH_MAX) {
		snprintf(found->path, PATH_MAX, "%s", name);
		return 0;
	}
	inside = *lookup.root && *name == '/';
	ret = resolve(&lookup, inside ? lookup.root : "", name, found);
	if (task)
		look_for_old_copy(&lookup, inside ? lookup.root : "", !ret);
	if (*lookup.old_copy)
		return take_old_copy(&lookup, err);
	if (ret == -ENOENT && inside && resolve(&lookup, "", name, found) == 0) {
		pr_notice(
			"there is no %s under the root of process %d, so the one outside is probed",
			name, task);
		return 0;
	}
	return ret ? error__sys(err, -ret, "cannot open %s%s", inside ? lookup.root : "", name) : 0;
}
