/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A session holds the kernel resources that a run needs beyond its plan: the perf events, the ring
 * buffers and the programs' attachments.
 */
#ifndef UTIL_RUN_SESSION_H
#define UTIL_RUN_SESSION_H

#include "util/attach/shared-tracepoints.h"
#include "util/compat/context-swap.h"
#include "util/ring/bpf-ringbuf.h"
#include "util/ring/cpu-rings.h"
#include "util/run/plan.h"
#include "util/run/printk.h"

/* A zeroed struct session is a valid session that has not been opened. */
struct session {
	struct event_fds fds;
	struct cpu_rings rings;
	struct bpf_ringbufs ringbufs;
	attachments_t attachments;
	struct swap_guard swap_guard;
	struct shared_tracepoints shared_tracepoints;
	struct printk printk;
};

/*
 * Opens the events of @plan, disabled, and attaches its programs. Call session__exit() even if this
 * fails.
 */
int session__open(struct session *session, struct plan *plan, struct error *err);
/* Disables the events. One more drain__round() then collects all remaining records. */
void session__stop(struct session *session);
/* Adds the kernel's counts to the evsels' ledgers. Call it after the last drain__round(). */
int session__settle(struct session *session, struct plan *plan, struct error *err);
/* Detaches the programs that affect other tools, ahead of the slow session__exit(). */
void session__release(struct session *session);
void session__exit(struct session *session);

#endif
