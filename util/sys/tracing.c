// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/tracing.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tracefs.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/sys/privilege.h"

int tracing__check(struct error *err)
{
	const char *dir;
	int fd;

	tracefs_set_loglevel(TEP_LOG_NONE);
	dir = tracefs_tracing_dir();
	if (!dir) {
		error__set(err, ENOENT, "tracefs is not mounted, and cannot be mounted");
		return error__hint(err, "as root: mount -t tracefs nodev /sys/kernel/tracing");
	}
	fd = tracing__open("events/header_page", O_RDONLY);
	if (fd < 0) {
		error__sys(err, -fd, "cannot use tracefs at %s", dir);
		return privilege__explain(err, PRIVILEGE_TRACEFS);
	}
	close(fd);
	return 0;
}

int tracing__open(const char *file, int flags)
{
	int fd = tracefs_instance_file_open(NULL, file, flags | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int tracing__read(struct buf *buf, const char *file)
{
	return file__read(buf, "%s/%s", tracefs_tracing_dir(), file);
}

int tracing__read_event_file(struct buf *buf, const char *sys, const char *event, const char *file)
{
	return file__read(buf, "%s/events/%s/%s/%s", tracefs_tracing_dir(), sys, event, file);
}

int tracing__append(const char *file, const char *line)
{
	/* Never use O_TRUNC, which would remove every user's probes. */
	int fd = tracing__open(file, O_WRONLY | O_APPEND), ret;

	if (fd < 0)
		return fd;
	ret = file__write_all(fd, line, strlen(line));
	close(fd);
	return ret;
}

int tracing__rmdir(const char *folder)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", tracefs_tracing_dir(), folder);
	return rmdir(path) ? -errno : 0;
}

bool tracing__has(const char *file)
{
	return tracefs_file_exists(NULL, file);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static char **sorted(char **list)
{
	if (list)
		qsort(list, tracefs_list_size(list), sizeof(*list), compare_names);
	return list;
}

/*
 * Adds the "ftrace" system, which libtracefs omits. Its events cannot be enabled, but perf can open
 * them.
 */
static char **list_systems(const char *pattern)
{
	if (!strpbrk(pattern, "*?["))
		return tracefs_list_add(NULL, pattern);
	return sorted(tracefs_list_add(tracefs_event_systems(NULL), "ftrace"));
}

int tracing__for_each_event(const char *pattern, tracing_event_fn fn, void *arg, struct error *err)
{
	const char *wanted = strchr(pattern, ':') + 1;
	char *wanted_sys = strndup(pattern, wanted - 1 - pattern);
	char **systems = wanted_sys ? list_systems(wanted_sys) : NULL;
	int ret = systems ? 0 : error__nomem(err);
	bool found = false;

	for (char **sys = systems; !ret && *sys; sys++) {
		char **events = fnmatch(wanted_sys, *sys, 0) ?
					NULL :
					sorted(tracefs_system_events(NULL, *sys));

		for (char **event = events; !ret && event && *event; event++) {
			if (fnmatch(wanted, *event, 0) ||
			    !tracefs_event_file_exists(NULL, *sys, *event, "id"))
				continue;
			found = true;
			ret = fn(*sys, *event, arg, err);
		}
		tracefs_list_free(events);
	}
	tracefs_list_free(systems);
	free(wanted_sys);
	if (ret || found)
		return ret;
	error__set(err, ENOENT, "this kernel has no tracepoint %s", pattern);
	return error__hint(err, "'perf bpf list tracepoint' shows them all");
}
