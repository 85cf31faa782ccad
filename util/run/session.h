/* SPDX-License-Identifier: GPL-2.0-only */
/* What a run has in the kernel beyond its plan: perf events, rings, and programs in their places.
 */
#ifndef UTIL_RUN_SESSION_H
#define UTIL_RUN_SESSION_H

#include "util/attach/shared-tracepoints.h"
#include "util/compat/context-swap.h"
#include "util/ring/bpf-ringbuf.h"
#include "util/ring/cpu-rings.h"
#include "util/run/plan.h"
#include "util/run/printk.h"

/* All zeroes is one that was never opened. */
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
 * Leaves every program attached and every event open but disabled. Call session__exit() whatever
 * the result.
 */
int session__open(struct session *session, struct plan *plan, struct error *err);
/* Disables the events. One more round of the drain then gets all that is left. */
void session__stop(struct session *session);
/* After that round: completes the ledgers with what the kernel has counted. */
int session__settle(struct session *session, struct plan *plan, struct error *err);
/* Takes away the programs that other tools would notice. */
void session__release(struct session *session);
void session__exit(struct session *session);

#endif
