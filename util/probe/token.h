/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Each run puts a random token in the names of its probes in tracefs. The names must be unique,
 * because the kernel silently appends a probe to an existing event of the same name. A PID is not
 * unique across PID namespaces.
 *
 * A live run locks one byte of tracefs's README file, at the offset that equals its token. Probes
 * whose token is not locked therefore belong to a dead run. All mounts of tracefs share the file,
 * and the kernel releases the lock however the run ends.
 */
#ifndef UTIL_PROBE_TOKEN_H
#define UTIL_PROBE_TOKEN_H

#include "util/spec/section.h"

#define TOKEN_DIGITS	   12
#define TOKEN_GROUP_PREFIX PERF_BPF_PROBE_GROUP "_"
/* A run's trace instance is in this directory of tracefs, and has the name of the run's group. */
#define TOKEN_INSTANCES "instances"

struct probe_token {
	bool held;
	int fd;
	char text[TOKEN_DIGITS + 1];
};

/* Picks and locks a new token, then removes the probes and trace instances of dead runs. */
int probe_token__claim(struct probe_token *token, struct error *err);
void probe_token__release(struct probe_token *token);

#endif
