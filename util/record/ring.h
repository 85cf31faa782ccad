/* SPDX-License-Identifier: GPL-2.0-only */
/* One buffer that the kernel writes the records of one CPU into. */
#ifndef UTIL_RECORD_RING_H
#define UTIL_RECORD_RING_H

#include "util/base/types.h"

#include <linux/perf_event.h>

/* The most that ring__peek() gives, so that the kernel gets room back while a ring is written. */
#define RING_PIECE_SIZE	  (512 * KiB)
#define RECORD_SIZE_LIMIT (64 * KiB)

struct perf_mmap;

enum ring_kind {
	RING_TRACKER,
	RING_SAMPLES,
	RING_OUTPUT,
};

struct ring {
	/* A dummy event on this process owns it, and so it lasts whichever tasks exit. */
	int fd;
	struct perf_mmap *map;
	enum ring_kind kind;
};

/*
 * Maps a ring for events with the clock of @like, whose fd is readable after each @wakeup bytes.
 * Returns 0 or a negative errno. Call ring__close() whichever it is.
 */
int ring__open(struct ring *ring, const struct perf_event_attr *like, int cpu, u64 size,
	       u32 wakeup);
void ring__close(struct ring *ring);

/* Takes note of the records that are in @ring now. */
void ring__snapshot(struct ring *ring);
/*
 * Returns the next of them in one piece, with its length, or NULL after the last. The piece
 * starts with a whole record, and may end in part of one. A record that runs over the ring's end
 * is put together in @scratch.
 */
const void *ring__peek(struct ring *ring, void *scratch, size_t *len);
/* Gives that many bytes back to the kernel. */
void ring__advance(struct ring *ring, size_t len);

#endif
