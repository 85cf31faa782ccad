// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/procfs.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"

bool pids__contain(const pids_t *pids, pid_t pid)
{
	vec__for_each(known, pids) {
		if (*known == pid)
			return true;
	}
	return false;
}

int pids__add_once(pids_t *pids, pid_t pid)
{
	return pids__contain(pids, pid) ? 0 : vec__append(pids, pid);
}

static int list_numbers(const char *path, numbers_t *numbers)
{
	DIR *dir = opendir(path);
	struct dirent *entry;
	int ret = 0;
	u64 number;

	if (!dir)
		return -errno;
	while (!ret && (errno = 0, entry = readdir(dir))) {
		if (text__to_u64(entry->d_name, &number))
			ret = vec__append(numbers, number);
	}
	ret = ret ?: -errno;
	closedir(dir);
	return ret;
}

int procfs__processes(pids_t *pids)
{
	return list_numbers("/proc", pids);
}

int procfs__threads(pid_t pid, pids_t *tids)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	return list_numbers(path, tids);
}

int procfs__own_fds(numbers_t *fds)
{
	return list_numbers("/proc/self/fd", fds);
}

static int read_task_file(struct buf *text, pid_t tid, const char *name)
{
	int ret = file__read(text, "/proc/%d/task/%d/%s", tid, tid, name);

	return ret == -ESRCH ? -ENOENT : ret;
}

int procfs__children(pid_t tid, pids_t *pids)
{
	struct buf text = {};
	int ret = read_task_file(&text, tid, "children");
	u64 pid;

	for (char *rest = text.data; !ret && rest;) {
		if (text__to_u64(strsep(&rest, " "), &pid))
			ret = vec__append(pids, pid);
	}
	buf__exit(&text);
	return ret;
}

static pid_t status_field(const struct buf *status, const char *key)
{
	const char *line = strstr(buf__text(status), key);

	return line ? strtol(line + strlen(key), NULL, 10) : 0;
}

int procfs__task(pid_t tid, struct proc_task *task)
{
	struct buf text = {};
	int ret = read_task_file(&text, tid, "status");

	*task = (struct proc_task){
		.pid = status_field(&text, "\nTgid:"),
		.ppid = status_field(&text, "\nPPid:"),
	};
	if (strstr(buf__text(&text), "\nUid:"))
		sscanf(strstr(text.data, "\nUid:"), " Uid: %*u %u", &task->uid);
	/* The name in "status" is escaped. The one in "comm" is not, and ends in a newline. */
	ret = ret ?: read_task_file(&text, tid, "comm");
	if (!ret && text.len)
		memcpy(task->comm, text.data, min(text.len - 1, sizeof(task->comm) - 1));
	buf__exit(&text);
	return ret;
}

static bool parse_map(char *line, struct proc_map *map)
{
	char perms[5], *newline;
	int path = 0;

	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %x:%x %" SCNu64 " %n",
		   &map->start, &map->end, perms, &map->offset, &map->major, &map->minor,
		   &map->inode, &path) != 7)
		return false;
	map->prot = (perms[0] == 'r' ? PROT_READ : 0) | (perms[1] == 'w' ? PROT_WRITE : 0) |
		    (perms[2] == 'x' ? PROT_EXEC : 0);
	map->shared = perms[3] == 's';
	map->path = line + path;
	while ((newline = strstr(line + path, "\\012"))) {
		*newline = '\n';
		memmove(newline + 1, newline + 4, strlen(newline + 4) + 1);
	}
	return true;
}

int procfs__for_each_map(pid_t tid, proc_map_fn fn, void *arg)
{
	struct buf text = {};
	int ret = read_task_file(&text, tid, "maps"), nr = 0;
	struct proc_map map;

	for (char *rest = text.data; ret >= 0 && rest;) {
		if (parse_map(strsep(&rest, "\n"), &map)) {
			ret = fn(&map, arg);
			nr++;
		}
	}
	buf__exit(&text);
	return ret < 0 ? ret : nr;
}

s64 procfs__clock_offset(clockid_t clock)
{
	const char *name = clock == CLOCK_BOOTTIME ? "boottime" : "monotonic", *line;
	s64 seconds = 0, nanoseconds = 0;
	struct buf text = {};

	if (clock != CLOCK_REALTIME && clock != CLOCK_TAI)
		file__read(&text, "/proc/self/timens_offsets");
	line = strstr(buf__text(&text), name);
	if (line)
		sscanf(line + strlen(name), "%" SCNd64 " %" SCNd64, &seconds, &nanoseconds);
	buf__exit(&text);
	return seconds * (s64)NSEC_PER_SEC + nanoseconds;
}

bool procfs__is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 && atoi(self) == getpid();
}

bool procfs__has_gone(pid_t tid)
{
	return tid > 0 && sched_getscheduler(tid) < 0 && errno == ESRCH;
}
