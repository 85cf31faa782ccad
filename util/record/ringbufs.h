/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the BPF ring buffers among a run's outputs. */
#ifndef UTIL_RECORD_RINGBUFS_H
#define UTIL_RECORD_RINGBUFS_H

#include "util/record/outputs.h"

typedef void (*ringbuf_fn)(struct bpf_output *output, u64 id, const void *data, size_t size,
			   void *arg);

struct ringbuf {
	struct ring_buffer *reader;
	struct bpf_output *output;
	u64 id;	     /* of its evsel */
	u64 backlog; /* bytes read since it was last seen empty */
	u64 taken;   /* of those, in this turn */
	u64 largest;
	ringbuf_fn fn;
	void *arg;
};

struct ringbufs {
	VEC(struct ringbuf *) all;
};

int ringbufs__open(struct ringbufs *ringbufs, const struct outputs *outputs,
		   const struct evlist *evlist, struct error *err);
/* Is readable when records wait. */
int ringbuf__poll_fd(const struct ringbuf *ringbuf);
/* Calls @fn for all that is in each now. It ends even if programs keep adding. */
void ringbufs__read(struct ringbufs *ringbufs, ringbuf_fn fn, void *arg);
void ringbufs__exit(struct ringbufs *ringbufs);

#endif
