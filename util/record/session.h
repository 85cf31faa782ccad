/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a run has in the kernel: its objects, their probes, and the events on its target. */
#ifndef UTIL_RECORD_SESSION_H
#define UTIL_RECORD_SESSION_H

#include "util/bpf/bpf-loader.h"
#include "util/record/evlist.h"
#include "util/record/record-opts.h"

struct session {
	const struct record_opts *opts;
	struct target target;
	struct probe_set probes;
	VEC(struct bpf_file *) objects;
	struct evlist evlist;
};

/*
 * Leaves every program attached and every event open but disabled. @workload is its pid, or 0.
 * Call session__exit() whatever the result.
 */
int session__open(struct session *session, const struct record_opts *opts, pid_t workload,
		  struct error *err);
void session__exit(struct session *session);

#endif
