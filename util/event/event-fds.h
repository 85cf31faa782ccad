/* SPDX-License-Identifier: GPL-2.0-only */
/* The perf events that are open for an evlist: one for each evsel, thread and CPU. */
#ifndef UTIL_EVENT_EVENT_FDS_H
#define UTIL_EVENT_EVENT_FDS_H

#include "util/event/evlist.h"
#include "util/scope/target.h"

/* A delay that is long enough for most forks in progress to finish. */
#define FORK_US 1000

/*
 * One open perf event. Each has its own libperf perf_evsel, because libperf's table of threads and
 * CPUs cannot grow when threads appear, and libperf fails the whole open if one thread has exited.
 */
struct event_fd {
	u64 id;
	struct perf_evsel *core; /* NULL after the event is closed */
	int cpu_index;		 /* index into the target's CPU map */
	int cpu;		 /* -1 if the event counts on any CPU */
	struct evsel *evsel;
};

/* A zeroed struct is an empty set. */
struct event_fds {
	VEC(struct event_fd) all; /* sorted by ID, lowest first */
	bool running_tasks; /* the target can fork while events are being opened and enabled */
	bool may_miss;	    /* it did fork, so threads may be missed: see run/missed-threads.h */
	bool may_overlap; /* a thread may have an event twice: once inherited, once opened on it */
};

/* Callbacks that event_fds__open() makes while it opens events. */
struct open_hooks {
	/* Called before any event is opened on the thread @tid. */
	int (*before_thread)(void *arg, pid_t tid, struct error *err);
	/* Called as soon as @event is open, so that few tasks can inherit it first. */
	int (*after_event)(void *arg, const struct event_fd *event, struct error *err);
	/* Called once all events are open on a thread that a rescan found. May take an fd a CPU. */
	void (*after_new_thread)(void *arg, pid_t tid);
	/* Returns true if @tid is certain to have inherited the events, and so needs none. */
	bool (*is_heir)(void *arg, pid_t tid);
	void *arg;
	u64 fds_per_thread; /* fds that before_thread() opens, counted toward RLIMIT_NOFILE */
};

/*
 * Opens @event on the thread @tid, or on the cgroup of @target if @target is not NULL. Returns 0 or
 * a negative errno. @err is set for every failure except -ESRCH, which means that the task has
 * exited.
 */
int event_fd__open(struct event_fd *event, pid_t tid, const struct target *target,
		   struct error *err);
int event_fd__fd(const struct event_fd *event);
void event_fd__close(struct event_fd *event);

/*
 * Opens every evsel of @evlist, and the tracker, on @target. The events start disabled. Threads
 * that appear meanwhile are added to @target.
 */
int event_fds__open(struct event_fds *fds, struct evlist *evlist, struct target *target,
		    const struct open_hooks *hooks, struct error *err);
/*
 * Enables the tracking events if @tracker is set, and all other events if it is not. Events with
 * enable_on_exec are left for the workload's exec to enable. On running tasks this takes several
 * passes, and @between is called with @arg between them.
 */
int event_fds__enable(const struct event_fds *fds, bool tracker, void (*between)(void *arg),
		      void *arg, struct error *err);
void event_fds__disable_evsel(const struct event_fds *fds, const struct evsel *evsel);
void event_fds__disable(const struct event_fds *fds);
/* Reads the kernel's current counts into the ledger of each evsel. */
int event_fds__read(const struct event_fds *fds, struct error *err);

/* Look up an event by its @id, or the first event of @evsel. Both return NULL if there is none. */
struct event_fd *event_fds__by_id(const struct event_fds *fds, u64 id);
const struct event_fd *event_fds__first(const struct event_fds *fds, const struct evsel *evsel);

/* Closes all events. The kernel takes about 0.1 s for each trace event. */
void event_fds__exit(struct event_fds *fds);

#endif
