// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/data-file.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"

#define LINKS_MAX 16

static int refuse_planted(const char *path, const char *what, struct error *err)
{
	error__set(err, EPERM, "%s is a %s that belongs to another user", path, what);
	return error__hint(err, "remove it, or name another file with -o");
}

/* Returns the length of @path up to and including its last slash. */
static int dir_length(const char *path)
{
	return basename(path) - path;
}

static int follow_link(struct data_file *out, int link_fd, struct error *err)
{
	char text[PATH_MAX], *next;
	ssize_t len = readlinkat(link_fd, "", text, sizeof(text));

	if (len < 0)
		return error__sys(err, errno, "cannot follow %s", out->target);
	next = text__printf("%.*s%.*s", text[0] == '/' ? 0 : dir_length(out->target), out->target,
			    (int)len, text);
	if (!next)
		return error__nomem(err);
	free(out->target);
	out->target = next;
	return 0;
}

/* Detects a /proc link to a pipe or socket, such as /dev/stdout and >(COMMAND) resolve to. */
static bool is_fd_link(const char *path, int link_fd, struct stat *st)
{
	struct statfs fs;
	struct stat behind;

	if (fstatfs(link_fd, &fs) || fs.f_type != PROC_SUPER_MAGIC || stat(path, &behind) ||
	    S_ISREG(behind.st_mode))
		return false;
	*st = behind;
	st->st_uid = geteuid();
	return true;
}

/* Follows the symbolic links at @out->target. Fills @st, with a mode of 0 if no file is there. */
static int resolve(struct data_file *out, struct stat *st, struct error *err)
{
	for (int links = 0; links < LINKS_MAX; links++) {
		int fd = open(out->target, O_PATH | O_NOFOLLOW | O_CLOEXEC), ret;

		st->st_mode = 0;
		if (fd < 0)
			return errno == ENOENT ?
				       0 :
				       error__sys(err, errno, "cannot write %s", out->path);
		if (fstat(fd, st))
			ret = error__sys(err, errno, "cannot write %s", out->path);
		else if (!S_ISLNK(st->st_mode) || is_fd_link(out->target, fd, st))
			ret = 1;
		else if (!file__has_trusted_owner(st))
			ret = refuse_planted(out->target, "symbolic link", err);
		else
			ret = follow_link(out, fd, err);
		close(fd);
		if (ret)
			return min(ret, 0);
	}
	return error__sys(err, ELOOP, "cannot write %s", out->path);
}

static int start_stream(struct data_file *out, int fd, struct error *err)
{
	out->stream = true;
	out->fd = fd;
	if (fd < 0)
		return error__sys(err, errno, "cannot write %s", out->path);
	if (!isatty(fd))
		return 0;
	error__set(err, EINVAL, "a recording is binary, and will not be written to a terminal");
	return error__hint(err, "pipe it on, as in: | perf script -i -");
}

static int open_special(struct data_file *out, const struct stat *seen, struct error *err)
{
	struct stat st;

	if (!S_ISFIFO(seen->st_mode) && !S_ISCHR(seen->st_mode))
		return error__set(err, EINVAL, "cannot write %s: it is %s", out->path,
				  S_ISDIR(seen->st_mode) ? "a directory" :
							   "neither a file nor a pipe");
	if (!file__has_trusted_owner(seen))
		return refuse_planted(out->target, "FIFO or device", err);
	if (start_stream(out, open(out->target, O_WRONLY | O_CLOEXEC | O_NOCTTY), err))
		return error__code(err);
	if (fstat(out->fd, &st) || st.st_dev != seen->st_dev || st.st_ino != seen->st_ino)
		return error__set(err, EAGAIN, "%s was replaced while it was being opened",
				  out->path);
	return 0;
}

/* Fails now, before the workload starts, if the commit could not rename a file to PATH.old. */
static int check_old(const struct data_file *out, struct error *err)
{
	char *old = text__printf("%s.old", out->target);
	struct stat st;
	int code;

	if (!old)
		return error__nomem(err);
	code = lstat(old, &st) ? errno : S_ISDIR(st.st_mode) ? EISDIR : ENOENT;
	free(old);
	if (code == ENOENT)
		return 0;
	return error__sys(err, code, "cannot keep the earlier recording as %s.old", out->target);
}

bool data_file__is_stdout(const char *path)
{
	return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool data_file__is_stream(const char *path)
{
	struct stat st;

	return data_file__is_stdout(path) ||
	       (!stat(path, &st) && (S_ISFIFO(st.st_mode) || S_ISCHR(st.st_mode)));
}

int data_file__open(struct data_file *out, const char *path, struct error *err)
{
	struct stat st;
	char *temp;

	*out = (struct data_file){ .path = path, .fd = -1 };
	if (data_file__is_stdout(path))
		return start_stream(out, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), err);
	out->target = strdup(path);
	if (!out->target)
		return error__nomem(err);
	if (resolve(out, &st, err))
		return error__code(err);
	if (st.st_mode && !S_ISREG(st.st_mode))
		return open_special(out, &st, err);
	if (st.st_mode && check_old(out, err))
		return error__code(err);

	temp = text__printf("%.*s.perf-bpf.XXXXXX", dir_length(out->target), out->target);
	if (!temp)
		return error__nomem(err);
	out->fd = mkostemp(temp, O_CLOEXEC);
	if (out->fd < 0) {
		error__sys(err, errno, "cannot write %s", path);
		free(temp);
		return error__hint(err, "name a place that can be written with -o");
	}
	out->temp = temp;
	/* The lock tells 'perf bpf repair' that the file is still being written. */
	flock(out->fd, LOCK_EX | LOCK_NB);
	return 0;
}

int data_file__commit(struct data_file *out, struct error *err)
{
	struct stat st;
	char *old;
	int ret = 0;

	if (!out->temp)
		return 0;
	old = text__printf("%s.old", out->target);
	if (!old)
		ret = error__nomem(err);
	/* ENOENT means that another run in this directory has just renamed the file. */
	else if (!lstat(out->target, &st) && st.st_size && rename(out->target, old) &&
		 errno != ENOENT)
		ret = error__sys(err, errno, "cannot keep the earlier recording as %s", old);
	else if (rename(out->temp, out->target))
		ret = error__sys(err, errno, "cannot create %s", out->path);
	if (ret)
		error__hint(err, "what was recorded is in %s", out->temp);
	free(old);
	free(out->temp);
	out->temp = NULL;
	return ret;
}

/* @now is the file's current path, since another run may have renamed it to PATH.old. */
static int give_final_name(struct data_file *out, const char *now)
{
	if (rename(now, out->final))
		return -errno;
	free(out->temp);
	out->temp = NULL;
	return 0;
}

int data_file__close(struct data_file *out)
{
	char link[32], now[PATH_MAX] = "";
	int ret = 0;

	snprintf(link, sizeof(link), "/proc/self/fd/%d", out->fd);
	if (out->final && readlink(link, now, sizeof(now) - 1) < 0)
		ret = -errno;
	if (out->fd >= 0 && close(out->fd))
		ret = -errno;
	if (out->final && !ret)
		ret = give_final_name(out, now);
	if (out->temp)
		unlink(out->temp);
	free(out->temp);
	free(out->target);
	*out = (struct data_file){ .path = out->path, .fd = -1, .stream = out->stream };
	return ret;
}
