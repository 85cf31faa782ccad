// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/interrupt.h"

int file__read_fd(int fd, size_t limit, struct buf *buf)
{
	const size_t start = buf->len, chunk = 64 * KiB;

	for (;;) {
		char *room = buf__reserve(buf, chunk);
		ssize_t len;

		if (!room)
			return -ENOMEM;
		len = RETRY_UNLESS_INTERRUPTED(read(fd, room, chunk));
		if (len <= 0)
			return len ? -errno : 0;
		buf__commit(buf, len);
		if (buf->len - start > limit)
			return -EFBIG;
	}
}

int file__read(struct buf *buf, const char *fmt, ...)
{
	char path[PATH_MAX];
	va_list args;
	int fd, ret;

	buf__truncate(buf, 0);
	va_start(args, fmt);
	ret = vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);
	if (ret >= (int)sizeof(path))
		return -ENAMETOOLONG;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	ret = file__read_fd(fd, GiB, buf);
	close(fd);
	return ret;
}

int file__read_number(long long *value, const char *path)
{
	struct buf text = {};
	int ret = file__read(&text, "%s", path);

	if (!ret && sscanf(buf__text(&text), "%lld", value) != 1)
		ret = -EINVAL;
	buf__exit(&text);
	return ret;
}

int file__write_all(int fd, const void *data, size_t len)
{
	while (len) {
		ssize_t done = RETRY_UNLESS_INTERRUPTED(write(fd, data, len));

		if (done < 0)
			return -errno;
		data = (const char *)data + done;
		len -= done;
	}
	return 0;
}

int file__open_regular(const char *path)
{
	struct stat st;
	int fd;

	/* Check the type first, since merely opening a device can have side effects. */
	if (stat(path, &st))
		return -errno;
	if (!S_ISREG(st.st_mode))
		return S_ISDIR(st.st_mode) ? -EISDIR : -ENODEV;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	return fd < 0 ? -errno : fd;
}

bool file__has_trusted_owner(const struct stat *st)
{
	return st->st_uid == 0 || st->st_uid == geteuid();
}

bool file__is_same(const char *a, const char *b)
{
	struct stat x, y;

	return !stat(a, &x) && !stat(b, &y) && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

void file__close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}
