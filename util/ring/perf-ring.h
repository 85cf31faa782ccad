/* SPDX-License-Identifier: GPL-2.0-only */
/* One perf ring buffer, which the kernel writes the records of one CPU into. */
#ifndef UTIL_RING_PERF_RING_H
#define UTIL_RING_PERF_RING_H

#include "util/sys/libperf.h"

#include <linux/perf_event.h>

/* The most that perf_ring__peek() gives, so that the kernel gets room back as a ring is written. */
#define RING_SPAN_SIZE	  (512 * KiB)
#define RECORD_SIZE_LIMIT (64 * KiB)

struct perf_ring {
	/* A dummy event on this thread owns the ring, which so lasts whichever tasks exit. */
	int fd;
	int cpu;
	struct perf_mmap *map;
	struct mmap_window unread;
};

/*
 * Maps a ring for events with the clock of @like, whose fd is readable after each @wakeup bytes.
 * Returns 0 or a negative errno. Call perf_ring__close() whichever it is.
 */
int perf_ring__open(struct perf_ring *ring, const struct perf_event_attr *like, int cpu, u64 size,
		    u32 wakeup);
void perf_ring__close(struct perf_ring *ring);

/* Takes note of the records that are in @ring now. */
void perf_ring__snapshot(struct perf_ring *ring);
/*
 * Returns the next of them in one span, with its length, or NULL after the last. The span starts
 * with a whole record, and may end in part of one. A record that runs over the ring's end is put
 * together in @scratch.
 */
const void *perf_ring__peek(const struct perf_ring *ring, void *scratch, size_t *len);
/* Whether, at the snapshot, it may have had no room for a short record. */
static inline bool perf_ring__is_full(const struct perf_ring *ring)
{
	return ring->unread.head - ring->unread.tail + 256 > ring->unread.size;
}

/* Gives that many bytes back to the kernel. */
void perf_ring__consume(struct perf_ring *ring, size_t len);

#endif
