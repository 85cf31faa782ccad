// SPDX-License-Identifier: GPL-2.0-only
/* Opens an evlist's events on each thread and CPU of a target, while threads start and exit. */
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/event/event-fds.h"

/* Spare fds for BPF maps and programs, binaries held open for the build ID cache, and so on. */
#define SPARE_FDS 128
/* The most rescans for threads that started while events were being opened on the others. */
#define RESCANS 64
/*
 * Consecutive scans that must find no new thread. One is not enough, because a listing of /proc
 * skips threads when others exit during it.
 */
#define QUIET_SCANS 3

struct opener {
	struct event_fds *fds;
	struct evlist *evlist;
	struct target *target;
	const struct open_hooks *hooks;
	u64 hook_fds; /* at most this many fds have been opened by the hooks */
};

/* The most fds that the hooks open for a thread, which a rescan found if @new is set. */
static u64 hook_fds_per_thread(const struct opener *opener, bool new)
{
	return opener->hooks->fds_per_thread + (new ? perf_cpu_map__nr(opener->target->cpus) : 0);
}

static int check_fd_limit(const struct opener *opener, size_t threads, bool new, struct error *err)
{
	const u64 events = opener->evlist->all.nr + !!opener->evlist->calls.tev,
		  cpus = perf_cpu_map__nr(opener->target->cpus);
	const u64 needed = ((events + 1) * cpus + hook_fds_per_thread(opener, new)) * threads +
			   opener->fds->all.nr + opener->hook_fds + 2 * events + 3 * cpus +
			   SPARE_FDS;
	struct rlimit limit = {};

	if (getrlimit(RLIMIT_NOFILE, &limit) || needed <= limit.rlim_cur ||
	    !setrlimit(RLIMIT_NOFILE, &(struct rlimit){ needed, max(needed, (u64)limit.rlim_max) }))
		return 0;
	error__set(err, EMFILE,
		   "%" PRIu64 " events on %zu threads and %" PRIu64 " CPUs need %" PRIu64
		   " open files, and the limit is %" PRIu64,
		   events, opener->target->tids.nr, cpus, needed, (u64)limit.rlim_max);
	return error__hint(
		err,
		"raise it with ulimit -n, or record with -a, which needs none for each thread");
}

static int set_filter(const struct event_fd *event, struct error *err)
{
	const struct evsel *evsel = event->evsel;
	struct record_filter *parsed;
	struct error reason = {};

	if (!evsel->filter || evsel->late_filter ||
	    !ioctl(event_fd__fd(event), PERF_EVENT_IOC_SET_FILTER, evsel->filter))
		return 0;
	error__sys(err, errno, "%s: the kernel refuses the filter \"%s\"", evsel->name,
		   evsel->filter);
	/* The kernel does not say what is wrong, but our parser of its language may. */
	parsed = record_filter__new(evsel->filter, evsel->tev->format.data, &reason);
	if (!parsed)
		return error__hint(err, "%s%s%s", reason.message, *reason.hint ? "; " : "",
				   reason.hint);
	record_filter__delete(parsed);
	return error__hint(
		err,
		"a filter compares the event's fields, which its format file in tracefs lists");
}

static int open_one(const struct opener *opener, struct evsel *evsel, pid_t tid, int cpu_index,
		    struct error *err)
{
	const struct perf_cpu cpu = perf_cpu_map__cpu(opener->target->cpus, cpu_index);
	/* A counting event has no ring buffer, so one event for each thread covers all CPUs. */
	const bool any_cpu =
		tid != ANY_TASK && evsel->kind != EVSEL_TRACKER && !evsel__samples(evsel);
	struct event_fd event = { .cpu_index = cpu_index,
				  .cpu = any_cpu ? -1 : cpu.cpu,
				  .evsel = evsel };
	int ret;

	if (any_cpu ? cpu_index > 0 : evsel->pmu_cpus && !perf_cpu_map__has(evsel->pmu_cpus, cpu))
		return 0;
	/*
	 * A task may move into the cgroup later, so the tracker follows all tasks. Events that
	 * programs send to have no cgroup either: the scope filters their tasks.
	 */
	ret = event_fd__open(&event, tid,
			     opener->target->cgroup && evsel->kind != EVSEL_TRACKER &&
					     !evsel__is_sent(evsel) ?
				     opener->target :
				     NULL,
			     err);
	ret = ret ?: set_filter(&event, err);
	ret = ret ?: opener->hooks->after_event(opener->hooks->arg, &event, err);
	if (!ret && vec__append(&opener->fds->all, event))
		ret = error__nomem(err);
	if (ret)
		event_fd__close(&event);
	return ret;
}

/* Opens on each CPU the evsels that programs send to if @sent is set, and the others if not. */
static int open_evsels(const struct opener *opener, pid_t tid, bool sent, struct error *err)
{
	int ret = 0;

	for (int cpu = 0; cpu < perf_cpu_map__nr(opener->target->cpus); cpu++) {
		evlist__for_each(evsel, opener->evlist) {
			if (evsel__is_sent(evsel) == sent)
				ret = ret ?: open_one(opener, evsel, tid, cpu, err);
		}
	}
	return ret;
}

/* Opens all per-thread events on @tid. It is not an error if the thread has exited. */
static int open_thread(const struct opener *opener, pid_t tid, struct error *err)
{
	int ret = opener->hooks->before_thread(opener->hooks->arg, tid, err) ?:
			  open_evsels(opener, tid, false, err);

	for (int cpu = 0; opener->evlist->calls.tev && cpu < perf_cpu_map__nr(opener->target->cpus);
	     cpu++)
		ret = ret ?: open_one(opener, &opener->evlist->calls, tid, cpu, err);
	/* Open the tracker last: a thread that inherits it has then inherited every other event. */
	for (int cpu = 0; cpu < perf_cpu_map__nr(opener->target->cpus); cpu++)
		ret = ret ?: open_one(opener, &opener->evlist->tracker, tid, cpu, err);
	return ret == -ESRCH ? 0 : ret;
}

/* Opens the events on the target's threads from index @first, which a rescan found if @new. */
static int open_scanned(struct opener *opener, size_t first, bool new, struct error *err)
{
	const struct open_hooks *hooks = opener->hooks;
	const pids_t *tids = &opener->target->tids;

	if (check_fd_limit(opener, tids->nr - first, new, err))
		return error__code(err);
	/* Start with the newest threads, which are the most likely to exit soon. */
	for (size_t i = tids->nr; i > first; i--) {
		const pid_t tid = tids->items[i - 1];

		if (hooks->is_heir(hooks->arg, tid))
			continue;
		if (open_thread(opener, tid, err))
			return error__code(err);
		if (new)
			hooks->after_new_thread(hooks->arg, tid);
		opener->hook_fds += hook_fds_per_thread(opener, new);
	}
	return 0;
}

/*
 * Opens the events on all threads of the target, and rescans for new threads. A new thread may have
 * inherited all, some or none of the events. Unless it is known to have them all, the events are
 * opened on it too. No hit is missed, and the drain drops the duplicate samples.
 */
static int open_threads(struct opener *opener, struct error *err)
{
	struct event_fds *fds = opener->fds;
	struct target *target = opener->target;
	size_t done = 0;

	for (int scan = 0, quiet = 0; quiet < QUIET_SCANS; scan++) {
		const size_t opened = fds->all.nr, first = done;

		quiet = done == target->tids.nr ? quiet + 1 : 0;
		if (open_scanned(opener, first, scan, err))
			return error__code(err);
		done = target->tids.nr;
		fds->may_overlap |= scan && fds->all.nr > opened;
		fds->may_miss |= scan && !quiet;
		if (scan == RESCANS)
			break;
		if (fds->all.nr == opened && fds->running_tasks)
			usleep(FORK_US);
		/* If a thread already had all its events, its children have inherited them all. */
		if (target__add_new_tasks(target, first, err))
			return error__code(err);
	}
	return 0;
}

int event_fds__open(struct event_fds *fds, struct evlist *evlist, struct target *target,
		    const struct open_hooks *hooks, struct error *err)
{
	struct opener opener = { .fds = fds, .evlist = evlist, .target = target, .hooks = hooks };

	fds->running_tasks = target->kind == TARGET_TASKS;
	if (open_evsels(&opener, ANY_TASK, true, err) || open_threads(&opener, err))
		return error__code(err);
	if (!event_fds__first(fds, &evlist->tracker))
		return error__set(err, ESRCH, "the target has exited");
	evlist__for_each(evsel, evlist) {
		if (evsel->user_only)
			pr_warning(
				"%s: this user may sample only user space (kernel.perf_event_paranoid)",
				evsel->name);
		if (event_fds__first(fds, evsel))
			continue;
		if (evsel->pmu_cpus)
			return error__set(err, ENODEV, "%s counts on none of the target's CPUs",
					  evsel->name);
		return error__set(err, ESRCH, "the target has exited");
	}
	return 0;
}
