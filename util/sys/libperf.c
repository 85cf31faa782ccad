// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/libperf.h"

#include <internal/evsel.h>
#include <internal/mmap.h>
#include <internal/xyarray.h>
#include <perf/core.h>
#include <perf/mmap.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int internal_evsel__fd(const struct perf_evsel *evsel)
{
	return *(const int *)xyarray__entry(evsel->fd, 0, 0);
}

int internal_evsel__open_on_cgroup(struct perf_evsel *evsel, int cgroup_fd, int cpu)
{
	int *fd;

	if (perf_evsel__alloc_fd(evsel, 1, 1))
		return -ENOMEM;
	fd = xyarray__entry(evsel->fd, 0, 0);
	*fd = syscall(SYS_perf_event_open, &evsel->attr, cgroup_fd, cpu, -1, PERF_FLAG_PID_CGROUP);
	return *fd < 0 ? -errno : 0;
}

struct perf_mmap *internal_mmap__new(int fd, int cpu, u64 size)
{
	struct perf_mmap_param param = { .prot = PROT_READ | PROT_WRITE, .mask = size - 1 };
	struct perf_mmap *map = calloc(1, sizeof(*map));

	if (!map)
		return NULL;
	libperf_init(NULL);
	perf_mmap__init(map, NULL, false, NULL);
	if (perf_mmap__mmap(map, &param, fd, (struct perf_cpu){ cpu })) {
		free(map);
		return NULL;
	}
	/*
	 * With a refcount of 1, libperf considers the ring finished and unmaps it once it is empty.
	 */
	refcount_set(&map->refcnt, 2);
	return map;
}

void internal_mmap__delete(struct perf_mmap *map)
{
	perf_mmap__munmap(map);
	free(map);
}

struct mmap_window internal_mmap__window(struct perf_mmap *map)
{
	const bool empty = perf_mmap__read_init(map);

	return (struct mmap_window){
		.data = (const char *)map->base + getpagesize(),
		.size = map->mask + 1UL,
		.tail = map->prev,
		.head = empty ? map->prev : map->end,
	};
}

void internal_mmap__consume(struct perf_mmap *map, u64 tail)
{
	map->prev = tail;
	perf_mmap__consume(map);
}
