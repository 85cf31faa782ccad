/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the BPF ring buffers (BPF_MAP_TYPE_RINGBUF) that an evlist's programs write to. */
#ifndef UTIL_RING_BPF_RINGBUF_H
#define UTIL_RING_BPF_RINGBUF_H

#include "util/event/event-fds.h"

struct bpf_ringbuf;

typedef void (*ringbuf_fn)(const struct bpf_ringbuf *ringbuf, const void *data, size_t size,
			   void *arg);

struct bpf_ringbuf {
	struct ring_buffer *reader;
	u64 *consumer_pos;
	struct evsel *evsel;
	u64 id;	     /* a sample ID of @evsel */
	u64 backlog; /* bytes read since the buffer was last seen empty */
	u64 taken;   /* bytes read in the current bpf_ringbufs__read() */
	u64 largest;
	ringbuf_fn fn;
	void *arg;
};

struct bpf_ringbufs {
	VEC(struct bpf_ringbuf *) all;
};

int bpf_ringbufs__open(struct bpf_ringbufs *ringbufs, const struct evlist *evlist,
		       const struct event_fds *fds, struct error *err);
/* Returns an fd that polls as readable when @ringbuf has records. */
int bpf_ringbuf__poll_fd(const struct bpf_ringbuf *ringbuf);
/*
 * Calls @fn for each record in each ring buffer. Reads about one buffer's size from each at most,
 * so it returns even if the programs keep adding records.
 */
void bpf_ringbufs__read(const struct bpf_ringbufs *ringbufs, ringbuf_fn fn, void *arg);
void bpf_ringbufs__exit(struct bpf_ringbufs *ringbufs);

#endif
