/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a run has in the kernel: its objects, their probes, and the events on its target. */
#ifndef UTIL_RECORD_SESSION_H
#define UTIL_RECORD_SESSION_H

#include "util/object/bpf-loader.h"
#include "util/record/evlist.h"
#include "util/record/follower.h"
#include "util/record/members.h"
#include "util/record/printk.h"
#include "util/record/record-opts.h"
#include "util/record/ringbufs.h"
#include "util/record/rings.h"

struct session_object {
	const struct event_spec *spec;
	struct bpf_file *file;
	map_list_t maps;
	struct follower follower;
};

struct session {
	const struct record_opts *opts;
	struct target target;
	struct probe_set probes;
	VEC(struct session_object) objects;
	struct evlist evlist;
	struct rings rings;
	struct outputs outputs;
	struct ringbufs ringbufs;
	struct members members;
	struct printk printk;
	struct tables tables; /* empty unless they are to be shown */
};

/*
 * Leaves every program attached and every event open but disabled. @workload is its pid, or 0.
 * Call session__exit() whatever the result.
 */
int session__open(struct session *session, const struct record_opts *opts, pid_t workload,
		  struct error *err);
/* Starts to follow the target's tasks. The events are enabled after this. */
int session__track(struct session *session, struct error *err);
/* Takes each record of the tracker's. */
void session__note_task(struct session *session, const struct perf_event_header *record, u64 time);
/* Disables the events. One more round of the drain then gets all that is left. */
void session__stop(struct session *session);
void session__exit(struct session *session);

static inline struct session_object *session__newest_object(const struct session *session)
{
	return &session->objects.items[session->objects.nr - 1];
}

#endif
