/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf events that are open for an evlist: one for each evsel, thread and CPU. */
#ifndef UTIL_EVENT_EVENT_FDS_H
#define UTIL_EVENT_EVENT_FDS_H

#include "util/event/evlist.h"
#include "util/scope/target.h"

/* Enough for most forks that are under way to end. */
#define FORK_US 1000

/*
 * libperf's table of threads and CPUs cannot grow as threads appear, and it gives up on all if one
 * has gone. So each of these has a perf_evsel of its own.
 */
struct event_fd {
	u64 id;
	struct perf_evsel *core; /* NULL once it is closed */
	int cpu_index;		 /* in the target's CPUs */
	int cpu;		 /* -1 for one that counts on all */
	struct evsel *evsel;
};

/* All zeroes is an empty set. */
struct event_fds {
	VEC(struct event_fd) all; /* by rising ID */
	bool running_tasks;	  /* the target may fork while its events are opened and enabled */
	bool may_miss;		  /* it did: see run/missed-threads.h */
	bool may_overlap; /* a thread may have an evsel twice: inherited, and opened on it */
};

/* What the owner of the events does as they are opened. */
struct open_hooks {
	/* Comes before any event is opened on a thread. */
	int (*before_thread)(void *arg, pid_t tid, struct error *err);
	/* Comes as soon as an event is open, so that few tasks can inherit it before. */
	int (*after_event)(void *arg, const struct event_fd *event, struct error *err);
	void *arg;
	u64 fds_per_thread; /* that the owner opens beside ours */
};

/*
 * Opens it on @tid, or on the cgroup of @target if that is not NULL. Returns a negative errno on
 * failure, with the reason in @err unless the task has gone (-ESRCH).
 */
int event_fd__open(struct event_fd *event, pid_t tid, const struct target *target,
		   struct error *err);
int event_fd__fd(const struct event_fd *event);
void event_fd__close(struct event_fd *event);

/* Opens every evsel and the tracker on the target, disabled. The target may gain threads. */
int event_fds__open(struct event_fds *fds, struct evlist *evlist, struct target *target,
		    const struct open_hooks *hooks, struct error *err);
/* Enables the tracker, or else the rest, but for what the workload's exec will enable. */
int event_fds__enable(const struct event_fds *fds, bool tracker, struct error *err);
void event_fds__disable_evsel(const struct event_fds *fds, const struct evsel *evsel);
void event_fds__disable(const struct event_fds *fds);
/* Puts what the kernel has counted so far into the ledger of each evsel. */
int event_fds__read(const struct event_fds *fds, struct error *err);

/* Both return NULL if there is none. */
struct event_fd *event_fds__by_id(const struct event_fds *fds, u64 id);
const struct event_fd *event_fds__first(const struct event_fds *fds, const struct evsel *evsel);

/* Closes them all, which takes the kernel about 0.1 s for each trace event. */
void event_fds__exit(struct event_fds *fds);

#endif
