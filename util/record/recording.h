/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a session's events to a perf.data: start, commit, any number of drains, finish, exit. */
#ifndef UTIL_RECORD_RECORDING_H
#define UTIL_RECORD_RECORDING_H

#include "util/record/drain.h"
#include "util/record/session.h"

/* All zeroes is one that has not started, and may be exited. */
struct recording {
	struct session *session;
	struct writer writer;
	struct rings rings;
	struct binaries binaries;
	struct kernel_maps kernel;
	struct emitter emitter;
	struct drain drain;
};

/* Begins the file, under a temporary name, and enables the events or leaves that to the exec. */
int recording__start(struct recording *rec, struct session *session, struct error *err);
/* Gives the file its name. Without this it is deleted in the end. */
int recording__commit(struct recording *rec, struct error *err);
/* Returns false once the file takes no more. */
bool recording__drain(struct recording *rec);
/* Stops the events, makes the file whole and prints the closing lines. */
int recording__finish(struct recording *rec, struct error *err);
void recording__exit(struct recording *rec);

#endif
