// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/build-id-store.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"

/* What to store: the file @fd, or if that is negative the bytes. */
struct contents {
	int fd;
	const void *data;
	size_t len;
};

static int own_folder(int fd)
{
	struct stat st;

	if (fd < 0)
		return -errno;
	if (!fstat(fd, &st) && st.st_uid == geteuid())
		return fd;
	close(fd);
	return -EPERM;
}

int build_id_store__open(struct error *err)
{
	char *top = build_id__cache_dir();
	struct stat st;
	int fd;

	if (!top)
		return error__set(err, ENOENT, "HOME is not set");
	if ((mkdir(top, 0700) && errno != EEXIST) || lstat(top, &st))
		fd = -errno;
	else if (st.st_uid != geteuid())
		fd = -EPERM;
	else
		fd = own_folder(open(top, O_PATH | O_DIRECTORY | O_CLOEXEC));
	if (fd == -EPERM)
		error__set(err, EPERM, "%s belongs to another user", top);
	else if (fd < 0)
		error__sys(err, -fd, "cannot use %s", top);
	free(top);
	return fd;
}

/* Opens the folder @path below @store, making what is missing. Changes @path. */
static int make_folders(int store, char *path)
{
	int fd = fcntl(store, F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return -errno;
	for (char *part; fd >= 0 && (part = strsep(&path, "/"));) {
		int parent = fd;

		if (!*part)
			continue;
		if (strcmp(part, "..") == 0)
			fd = -EINVAL;
		else if (mkdirat(parent, part, 0700) && errno != EEXIST)
			fd = -errno;
		else
			fd = own_folder(openat(parent, part,
					       O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
		close(parent);
	}
	return fd;
}

bool build_id_store__has(int store, const struct cache_entry *entry, time_t since)
{
	char hex[BUILD_ID_HEX_SIZE], path[128];
	struct stat st;

	build_id__hex(entry->id, hex);
	snprintf(path, sizeof(path), ".build-id/%.2s/%s/%s", hex, hex + 2, entry->leaf);
	return !fstatat(store, path, &st, 0) && st.st_size && st.st_mtime >= since;
}

static int fill(int fd, const struct contents *contents)
{
	off_t offset = 0;
	ssize_t done;

	if (contents->fd < 0)
		return file__write_all(fd, contents->data, contents->len);
	while ((done = sendfile(fd, contents->fd, &offset, GiB)) > 0)
		;
	return done ? -errno : 0;
}

/* Each appears whole or not at all, through a temporary name that no other run has. */
static int place_file(int dir, const char *temp, const char *leaf, const struct contents *contents)
{
	int fd = openat(dir, temp, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), ret;

	if (fd < 0)
		return -errno;
	ret = fill(fd, contents);
	if (close(fd) || (!ret && renameat(dir, temp, dir, leaf)))
		ret = ret ?: -errno;
	if (ret)
		unlinkat(dir, temp, 0);
	return ret;
}

static int place_link(int dir, const char *temp, const char *name, const char *target)
{
	int ret = symlinkat(target, dir, temp) || renameat(dir, temp, dir, name) ? -errno : 0;

	if (ret)
		unlinkat(dir, temp, 0);
	return ret;
}

static int add(int store, const struct cache_entry *entry, const struct contents *contents,
	       struct error *err)
{
	const char *name = entry->name + strspn(entry->name, "/");
	char hex[BUILD_ID_HEX_SIZE], temp[32], path[PATH_MAX + 64];
	u64 random = 0;
	int dir, ret;

	if (getrandom(&random, sizeof(random), 0) < 0)
		return error__sys(err, errno, "cannot get a random number");
	snprintf(temp, sizeof(temp), ".%" PRIx64, random);
	snprintf(path, sizeof(path), "%s/%s", name, build_id__hex(entry->id, hex));
	dir = make_folders(store, path);
	ret = dir < 0 ? dir : place_file(dir, temp, entry->leaf, contents);
	file__close(&dir);
	if (!ret) {
		snprintf(path, sizeof(path), ".build-id/%.2s", hex);
		dir = make_folders(store, path);
		snprintf(path, sizeof(path), "../../%s/%s", name, hex);
		ret = dir < 0 ? dir : place_link(dir, temp, hex + 2, path);
		file__close(&dir);
	}
	return ret ? error__sys(err, -ret, "cannot copy %s", entry->name) : 0;
}

int build_id_store__add_file(int store, const struct cache_entry *entry, int fd, struct error *err)
{
	return add(store, entry, &(struct contents){ .fd = fd }, err);
}

int build_id_store__add_bytes(int store, const struct cache_entry *entry, const void *data,
			      size_t len, struct error *err)
{
	return add(store, entry, &(struct contents){ -1, data, len }, err);
}
