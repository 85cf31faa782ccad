/* SPDX-License-Identifier: GPL-2.0-only */
/* One perf ring buffer, which the kernel writes the records of one CPU into. */
#ifndef UTIL_RING_PERF_RING_H
#define UTIL_RING_PERF_RING_H

#include "util/sys/libperf.h"

#include <linux/perf_event.h>

/*
 * The longest span that perf_ring__peek() returns. The limit lets the kernel reuse space while the
 * rest of a large ring buffer is still being written out.
 */
#define RING_SPAN_SIZE	  (512 * KiB)
#define RECORD_SIZE_LIMIT (64 * KiB)

struct perf_ring {
	/* A dummy event on our own thread owns the buffer, so it outlives any traced task. */
	int fd;
	int cpu;
	struct perf_mmap *map;
	struct mmap_window unread;
};

/*
 * Maps a ring buffer of @size bytes on @cpu, for events that use the same clock as @like. @ring->fd
 * becomes readable after every @wakeup bytes. Returns 0 or a negative errno. Call
 * perf_ring__close() even if this fails.
 */
int perf_ring__open(struct perf_ring *ring, const struct perf_event_attr *like, int cpu, u64 size,
		    u32 wakeup);
void perf_ring__close(struct perf_ring *ring);

/* Notes which records are in @ring now. perf_ring__peek() returns only those. */
void perf_ring__snapshot(struct perf_ring *ring);
/*
 * Returns the next contiguous span of the snapshot and sets @len, or returns NULL at its end. The
 * span starts with a whole record, but may end in a partial one. A record that wraps around the end
 * of the ring buffer is reassembled in @scratch.
 */
const void *perf_ring__peek(const struct perf_ring *ring, void *scratch, size_t *len);
/* Returns whether, at the snapshot, @ring may have been too full for even a short record. */
static inline bool perf_ring__is_full(const struct perf_ring *ring)
{
	return ring->unread.head - ring->unread.tail + 256 > ring->unread.size;
}

/* Marks @len bytes as read, so that the kernel can reuse them. */
void perf_ring__consume(struct perf_ring *ring, size_t len);

#endif
