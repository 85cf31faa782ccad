// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/own-dir.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"

#define TEMP_NAME_SIZE 32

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

int own_dir__open(const char *top)
{
	struct stat st;

	if ((mkdir(top, 0700) && errno != EEXIST) || lstat(top, &st))
		return -errno;
	if (st.st_uid != geteuid())
		return -EPERM;
	return own_folder(open(top, O_PATH | O_DIRECTORY | O_CLOEXEC));
}

int own_dir__open_below(int dir, char *path)
{
	int fd = fcntl(dir, F_DUPFD_CLOEXEC, 0);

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

/* Picks a random name, so that concurrent runs do not collide. */
static int choose_temp_name(char temp[TEMP_NAME_SIZE])
{
	u64 random = 0;
	int ret = getrandom(&random, sizeof(random), 0) < 0 ? -errno : 0;

	snprintf(temp, TEMP_NAME_SIZE, ".%" PRIx64, random);
	return ret;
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

int own_dir__put_file(int dir, const char *name, const struct contents *contents, mode_t mode)
{
	char temp[TEMP_NAME_SIZE];
	int fd, ret = choose_temp_name(temp);

	if (ret)
		return ret;
	fd = openat(dir, temp, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (fd < 0)
		return -errno;
	ret = fill(fd, contents);
	if (close(fd) || (!ret && renameat(dir, temp, dir, name)))
		ret = ret ?: -errno;
	if (ret)
		unlinkat(dir, temp, 0);
	return ret;
}

int own_dir__put_link(int dir, const char *name, const char *target)
{
	char temp[TEMP_NAME_SIZE];
	int ret = choose_temp_name(temp);

	if (!ret && (symlinkat(target, dir, temp) || renameat(dir, temp, dir, name))) {
		ret = -errno;
		unlinkat(dir, temp, 0);
	}
	return ret;
}

bool own_dir__has_file(int dir, const char *name)
{
	struct stat st;

	return !fstatat(dir, name, &st, AT_SYMLINK_NOFOLLOW) && S_ISREG(st.st_mode) &&
	       st.st_uid == geteuid() && st.st_size;
}
