/* SPDX-License-Identifier: GPL-2.0-only */
/* What a run makes of its session: a recording or counts. The worker calls these in their order. */
#ifndef UTIL_RECORD_RUN_MODE_H
#define UTIL_RECORD_RUN_MODE_H

#include "util/record/session.h"

struct run_mode {
	size_t size; /* of the state that each gets, which starts as zeroes */
	/* Enables the events, or leaves that to the workload's exec. */
	int (*start)(void *state, struct session *session, struct error *err);
	/* The workload has started, so the run will not be called off. */
	int (*commit)(void *state, struct error *err);
	/* Empties the rings, and may lower how long to wait next. Returns false to end the run. */
	bool (*drain)(void *state, int *wait_ms);
	/* Stops the events, and gives the results. */
	int (*finish)(void *state, struct error *err);
	/* These two come whatever happened before. This one is before the command returns. */
	void (*release)(void *state);
	void (*exit)(void *state);
};

extern const struct run_mode recording_mode, counting_mode;

#endif
