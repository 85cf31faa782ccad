/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A run's perf ring buffers. Each CPU has one for samples and one for the tracker, so that a flood
 * of samples cannot cost the names and maps that they are read with. What programs send gets a
 * third, since each of those samples is rebuilt. The strings that gates copy get a fourth, and
 * the calls that return probes wait for a fifth.
 */
#ifndef UTIL_RING_CPU_RINGS_H
#define UTIL_RING_CPU_RINGS_H

#include "util/event/event-fds.h"
#include "util/ring/perf-ring.h"

enum ring_kind {
	RING_TRACKER,
	RING_CALLS,
	RING_STRINGS, /* before the samples, so that none is read ahead of its strings */
	RING_SAMPLES,
	RING_OUTPUT,
	RING_NONE, /* for an evsel that writes nothing */
};

struct cpu_ring {
	struct perf_ring ring;
	enum ring_kind kind;
	struct evsel *evsel; /* the first that writes to it */
	bool shared;	     /* others do too */
};

struct cpu_rings {
	VEC(struct cpu_ring) all; /* by kind, and then by CPU */
	void *scratch;		  /* for a record that runs over a ring's end */
};

/* Maps them and sends the records of @fds there. A @size of 0 picks one. */
int cpu_rings__open(struct cpu_rings *rings, const struct evlist *evlist,
		    const struct event_fds *fds, const struct perf_cpu_map *cpus, u64 size,
		    struct error *err);
void cpu_rings__exit(struct cpu_rings *rings);

#endif
