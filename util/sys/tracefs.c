// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/tracefs.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tracefs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"
#include "util/sys/privilege.h"

int tracefs__check(struct error *err)
{
	const char *dir;
	int fd;

	tracefs_set_loglevel(TEP_LOG_NONE);
	dir = tracefs_tracing_dir();
	if (!dir) {
		error__set(err, ENOENT, "tracefs is not mounted, and cannot be mounted");
		return error__hint(err, "as root: mount -t tracefs nodev /sys/kernel/tracing");
	}
	fd = tracefs__open("events/header_page", O_RDONLY);
	if (fd < 0) {
		error__sys(err, -fd, "cannot use tracefs at %s", dir);
		return privilege__explain(err, PRIVILEGE_TRACEFS);
	}
	close(fd);
	return 0;
}

int tracefs__open(const char *file, int flags)
{
	int fd = tracefs_instance_file_open(NULL, file, flags | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int tracefs__read(struct buf *buf, const char *file)
{
	return file__read(buf, "%s/%s", tracefs_tracing_dir(), file);
}

int tracefs__read_event_file(struct buf *buf, const char *sys, const char *event, const char *file)
{
	return file__read(buf, "%s/events/%s/%s/%s", tracefs_tracing_dir(), sys, event, file);
}

int tracefs__append(const char *file, const char *line)
{
	/* Never O_TRUNC, which would remove everybody's probes. */
	int fd = tracefs__open(file, O_WRONLY | O_APPEND), ret;

	if (fd < 0)
		return fd;
	ret = file__write_all(fd, line, strlen(line));
	close(fd);
	return ret;
}

int tracefs__mkdir(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", tracefs_tracing_dir(), folder);
	return mkdir(path, 0750) ? -errno : 0;
}

int tracefs__rmdir(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", tracefs_tracing_dir(), folder);
	return rmdir(path) ? -errno : 0;
}

void tracefs__for_each_instance(int (*fn)(const char *name, void *arg), void *arg)
{
	tracefs_instances_walk(fn, arg);
}

bool tracefs__has(const char *file)
{
	return tracefs_file_exists(NULL, file);
}

/* Cuts the last part off @path and returns it. */
static char *cut_last(char *path)
{
	char *slash = strrchr(path, '/');

	*slash = '\0';
	return slash + 1;
}

int tracefs__for_each_event(const char *pattern, tracefs_event_fn fn, void *arg, struct error *err)
{
	int sys_len = strcspn(pattern, ":"), ret;
	char *paths = text__printf("%s/events/%.*s/%s/id", tracefs_tracing_dir(), sys_len, pattern,
				   pattern + sys_len + 1);
	glob_t found;

	if (!paths)
		return error__nomem(err);
	ret = glob(paths, 0, NULL, &found);
	free(paths);
	if (ret == GLOB_NOSPACE)
		return error__nomem(err);
	if (ret) {
		error__set(err, ENOENT, "this kernel has no tracepoint %s", pattern);
		return error__hint(err, "%s/available_events lists them", tracefs_tracing_dir());
	}
	for (size_t i = 0; !ret && i < found.gl_pathc; i++) {
		char *path = found.gl_pathv[i], *event;

		cut_last(path);
		event = cut_last(path);
		ret = fn(cut_last(path), event, arg, err);
	}
	globfree(&found);
	return ret;
}
