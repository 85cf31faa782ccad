/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The buffers that the kernel writes records into. Each CPU has one for samples and one for the
 * tracker, so that a flood of samples cannot cost the names and maps that they are read with.
 */
#ifndef UTIL_RECORD_RINGS_H
#define UTIL_RECORD_RINGS_H

#include "util/record/evlist.h"

struct perf_mmap;

struct ring {
	/* A dummy event on this process owns it, and so it lasts whichever tasks exit. */
	int fd;
	struct perf_mmap *map;
	bool tracker;
};

struct rings {
	VEC(struct ring) all; /* the trackers' first */
	void *scratch;	      /* for a record that runs over a ring's end */
};

/* Maps them and sends the events' records there. A @size of 0 picks one. */
int rings__open(struct rings *rings, struct evlist *evlist, const struct target *target, u64 size,
		struct error *err);
void rings__exit(struct rings *rings);

/* Takes note of the records that are in @ring now. */
void ring__snapshot(struct ring *ring);
/*
 * Returns the next of them in one piece, with its length, or NULL after the last. The piece
 * starts with a whole record, and may end in part of one.
 */
const void *ring__peek(struct ring *ring, void *scratch, size_t *len);
/* Gives that many bytes back to the kernel. */
void ring__consume(struct ring *ring, size_t len);

#endif
