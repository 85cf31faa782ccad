// SPDX-License-Identifier: GPL-2.0-only
#include "util/scope/cgroup.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/base/file.h"

#define FOLDER (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

static int open_root(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	int fd = -1;

	for (const struct mntent *mount; mounts && fd < 0 && (mount = getmntent(mounts));) {
		if (strcmp(mount->mnt_type, "cgroup2") == 0)
			fd = open(mount->mnt_dir, FOLDER);
	}
	if (mounts)
		endmntent(mounts);
	return fd;
}

static bool is_cgroup(int fd)
{
	struct statfs fs;

	return !fstatfs(fd, &fs) && fs.f_type == CGROUP2_SUPER_MAGIC;
}

int cgroup__open(const char *name, struct error *err)
{
	int fd = *name == '/' ? open(name, FOLDER) : -1, root;

	if (is_cgroup(fd))
		return fd;
	file__close(&fd);
	root = open_root();
	if (root < 0)
		return error__set(err, ENOENT, "-G needs cgroup v2, which is not mounted");
	fd = openat(root, name[strspn(name, "/")] ? name + strspn(name, "/") : ".", FOLDER);
	close(root);
	if (is_cgroup(fd))
		return fd;
	file__close(&fd);
	error__set(err, ENOENT, "there is no cgroup %s", name);
	return error__hint(err, "/proc/PID/cgroup shows that of a process, after \"0::\"");
}

/* A cgroup's ID is its directory's inode number. A cgroup that is removed meanwhile is skipped. */
int cgroup__list_ids(int fd, cgroup_ids_t *ids)
{
	int own = openat(fd, ".", FOLDER), ret;
	DIR *folder = own < 0 ? NULL : fdopendir(own);
	struct stat st;

	if (!folder) {
		ret = errno == ENOENT ? 0 : -errno;
		file__close(&own);
		return ret;
	}
	ret = fstat(fd, &st) ? -errno : vec__append(ids, st.st_ino);
	for (const struct dirent *entry; !ret && (entry = readdir(folder));) {
		int child;

		if (entry->d_type != DT_DIR || strcmp(entry->d_name, ".") == 0 ||
		    strcmp(entry->d_name, "..") == 0)
			continue;
		child = openat(fd, entry->d_name, FOLDER);
		ret = child < 0 ? 0 : cgroup__list_ids(child, ids);
		file__close(&child);
	}
	closedir(folder);
	return ret;
}
