// SPDX-License-Identifier: GPL-2.0-only
#include "util/run/missed-threads.h"

#include <string.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/log.h"

#define LOOKS	 20
#define PAUSE_US 500
/* A thread appears in /proc before its PERF_RECORD_FORK, on a busy machine long before. */
#define RECORD_WAITS   250
#define RECORD_WAIT_US 2000

/* Returns the tid that the kernel allocated last, which is the last field of /proc/loadavg. */
static pid_t newest_tid(void)
{
	struct buf text = {};
	const char *field;
	pid_t tid;

	file__read(&text, "/proc/loadavg");
	field = strrchr(buf__text(&text), ' ');
	tid = field ? atoi(field) : INT32_MAX;
	buf__exit(&text);
	return tid;
}

static void list_threads(const struct target *target, pids_t *threads)
{
	vec__for_each(pid, &target->pids)
		procfs__threads(*pid, threads);
}

/*
 * Returns a thread in @seen that was created after the tid @newest and is not in @known, or 0. The
 * comparison allows for tids that wrap around.
 */
static pid_t without_record(const pids_t *seen, pid_t newest, const pids_t *known)
{
	const u32 span = (u32)newest_tid() - newest;

	vec__for_each(tid, seen) {
		if ((u32)*tid - newest - 1 < span && !pids__contain(known, *tid))
			return *tid;
	}
	return 0;
}

static bool threads_were_missed(struct drain *drain, const struct target *target)
{
	pids_t seen = {}, known = {};
	bool has_exited = false;
	struct proc_task task;
	pid_t newest, missed;

	/* Make room first. A thread whose record is lost would look like a missed one. */
	drain__round(drain);
	newest = newest_tid();
	list_threads(target, &known);
	drain->forked = &known;
	for (int look = 0; look < LOOKS; look++) {
		list_threads(target, &seen);
		usleep(PAUSE_US);
		drain__round(drain);
	}
	missed = without_record(&seen, newest, &known);
	for (int wait = 0; missed && !has_exited && wait < RECORD_WAITS; wait++) {
		const pid_t awaited = missed;

		usleep(RECORD_WAIT_US);
		has_exited = procfs__task(awaited, &task);
		drain__round(drain);
		missed = without_record(&seen, newest, &known);
		has_exited &= missed == awaited;
	}
	drain->forked = NULL;
	vec__exit(&seen);
	vec__exit(&known);
	return missed;
}

void missed_threads__warn(struct drain *drain)
{
	const struct evlist *evlist = drain->sink->evlist;
	const struct event_fds *fds = drain->sink->fds;

	/*
	 * The program is attached just after the event is opened. A thread that inherits the event
	 * in between gets a copy without the program.
	 */
	evlist__for_each(evsel, evlist) {
		if (fds->may_overlap && evsel__has_overflow_program(evsel) && evsel->attr.inherit)
			pr_warning(
				"%s: the target started threads while it was being attached to, and one of those may be sampled without the program",
				evsel->name);
	}
	if (!fds->may_miss || !evlist->tracker.attr.inherit ||
	    !threads_were_missed(drain, drain->sink->target))
		return;
	pr_warning(
		"some of the target's threads start others and exit too fast to be attached to, and may not be recorded");
	pr_hint("record with -a, or start the program under perf bpf record");
}
