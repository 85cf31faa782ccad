/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A random token marks each run's probes in tracefs. A pid would not do: it repeats across PID
 * namespaces, and the kernel silently appends to an event whose name exists.
 *
 * A live run holds a lock on the byte of tracefs's README at its token's offset. There is one
 * tracefs however often it is mounted, and the kernel drops the lock however the run ends.
 */
#ifndef UTIL_PROBE_TOKEN_H
#define UTIL_PROBE_TOKEN_H

#include "util/spec/section.h"

#define TOKEN_DIGITS	   12
#define TOKEN_GROUP_PREFIX PERF_BPF_PROBE_GROUP "_"
/* A run's trace buffer is in this folder of tracefs, and is named like its group. */
#define TOKEN_INSTANCES "instances"

struct probe_token {
	bool held;
	int fd;
	char text[TOKEN_DIGITS + 1];
};

/* Takes a new token, and removes the probes and trace buffers of runs that have died. */
int probe_token__claim(struct probe_token *token, struct error *err);
void probe_token__release(struct probe_token *token);

#endif
