/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What libperf offers only through its internal headers. Those change between kernel releases, so
 * no other file includes them.
 */
#ifndef UTIL_SYS_LIBPERF_H
#define UTIL_SYS_LIBPERF_H

#include "util/base/types.h"

struct perf_evsel;
struct perf_mmap;

/* The records that a ring buffer held at one moment: those from @tail up to @head. */
struct mmap_window {
	const char *data;
	size_t size; /* a power of two. @tail and @head do not wrap at it. */
	u64 tail, head;
};

/* The fd of an evsel that is open on one thread and one CPU. */
int internal_evsel__fd(const struct perf_evsel *evsel);

/* libperf cannot open an event on a cgroup. Returns 0 or a negative errno. */
int internal_evsel__open_on_cgroup(struct perf_evsel *evsel, int cgroup_fd, int cpu);

/* Maps @size bytes of the event @fd. Returns NULL, with errno set, on failure. */
struct perf_mmap *internal_mmap__new(int fd, int cpu, u64 size);
/* Accepts NULL. */
void internal_mmap__delete(struct perf_mmap *map);
struct mmap_window internal_mmap__window(struct perf_mmap *map);
/* Gives the kernel back everything before @tail. */
void internal_mmap__consume(struct perf_mmap *map, u64 tail);

#endif
