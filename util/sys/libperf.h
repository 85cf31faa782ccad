/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Wraps what libperf offers only in its internal headers. Those headers change between kernel
 * releases, so only libperf.c includes them.
 */
#ifndef UTIL_SYS_LIBPERF_H
#define UTIL_SYS_LIBPERF_H

#include "util/base/types.h"

struct perf_evsel;
struct perf_mmap;

/* A snapshot of a perf ring buffer. Its unread records lie from @tail up to @head. */
struct mmap_window {
	const char *data;
	size_t size; /* a power of two; take @tail and @head modulo this */
	u64 tail, head;
};

/* Returns the fd of @evsel, which must be open on one thread and one CPU. */
int internal_evsel__fd(const struct perf_evsel *evsel);

/* Opens @evsel on a cgroup, which libperf cannot do. Returns 0 or a negative errno. */
int internal_evsel__open_on_cgroup(struct perf_evsel *evsel, int cgroup_fd, int cpu);

/*
 * Maps a ring buffer with @size data bytes for the event @fd. Returns NULL and sets errno on
 * failure.
 */
struct perf_mmap *internal_mmap__new(int fd, int cpu, u64 size);
/* Unmaps and frees @map, which may be NULL. */
void internal_mmap__delete(struct perf_mmap *map);
struct mmap_window internal_mmap__window(struct perf_mmap *map);
/* Releases the space before @tail, so that the kernel can reuse it. */
void internal_mmap__consume(struct perf_mmap *map, u64 tail);

#endif
