/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The perf ring buffers of a run. Each CPU has up to five:
 * - RING_SAMPLES, for the samples that the kernel takes.
 * - RING_TRACKER, for the tracker's FORK, COMM and MMAP records. It is separate so that a flood of
 *   samples cannot push out the records that are needed to interpret them.
 * - RING_OUTPUT, for the samples that BPF programs send, since each of those is rebuilt.
 * - RING_STRINGS, for the strings that gates copy.
 * - RING_CALLS, for the entries of functions that have return probes.
 */
#ifndef UTIL_RING_CPU_RINGS_H
#define UTIL_RING_CPU_RINGS_H

#include "util/event/event-fds.h"
#include "util/ring/perf-ring.h"

enum ring_kind {
	RING_TRACKER,
	RING_CALLS,
	RING_STRINGS, /* drained before the samples that refer to the strings */
	RING_SAMPLES,
	RING_OUTPUT,
	RING_NONE, /* for an evsel that writes to no perf ring buffer */
};

struct cpu_ring {
	struct perf_ring ring;
	enum ring_kind kind;
	struct evsel *evsel; /* the first evsel that writes to this ring buffer */
	bool shared;	     /* other evsels write to it too */
};

struct cpu_rings {
	VEC(struct cpu_ring) all; /* sorted by kind, then by CPU */
	void *scratch;		  /* for a record that wraps around the end of a ring buffer */
};

/*
 * Maps the ring buffers on @cpus, and redirects the output of each event in @fds to one of them.
 * @size is the size of each sample ring buffer in bytes, or 0 for the default.
 */
int cpu_rings__open(struct cpu_rings *rings, const struct evlist *evlist,
		    const struct event_fds *fds, const struct perf_cpu_map *cpus, u64 size,
		    struct error *err);
void cpu_rings__exit(struct cpu_rings *rings);

#endif
