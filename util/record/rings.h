/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The buffers that the kernel writes records into. Each CPU has one for samples and one for the
 * tracker, so that a flood of samples cannot cost the names and maps that they are read with.
 * Programs' output gets a third, since any task may fill that and each sample is rebuilt.
 */
#ifndef UTIL_RECORD_RINGS_H
#define UTIL_RECORD_RINGS_H

#include "util/record/evlist.h"
#include "util/record/ring.h"

struct rings {
	VEC(struct ring) all; /* by kind, and then by CPU */
	void *scratch;	      /* for a record that runs over a ring's end */
};

/* Maps them and sends the events' records there. A @size of 0 picks one. */
int rings__open(struct rings *rings, struct evlist *evlist, const struct target *target, u64 size,
		struct error *err);
void rings__exit(struct rings *rings);

#endif
