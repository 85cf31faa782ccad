// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/event-fds.h"

#include <fcntl.h>
#include <perf/evsel.h>
#include <perf/threadmap.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/sys/libperf.h"
#include "util/sys/perf-event.h"

#define ENABLE_PASSES 5
/* More passes for a target that keeps starting threads, and may be forking during most passes. */
#define CHURN_ENABLE_PASSES 25

/* Returns 0 or a negative errno. */
static int open_core(struct perf_evsel *core, pid_t tid, int cpu)
{
	struct perf_thread_map *threads = perf_thread_map__new_array(1, &tid);
	struct perf_cpu_map *cpus = NULL; /* libperf takes NULL to mean any CPU */
	char number[16];
	int ret = -ENOMEM;

	snprintf(number, sizeof(number), "%d", cpu);
	if (cpu >= 0)
		cpus = perf_cpu_map__new(number);
	if (threads && (cpus || cpu < 0))
		ret = perf_evsel__open(core, cpus, threads);
	perf_cpu_map__put(cpus);
	perf_thread_map__put(threads);
	return ret;
}

int event_fd__open(struct event_fd *event, pid_t tid, const struct target *target,
		   struct error *err)
{
	struct perf_event_attr attr = event->evsel->attr;
	int ret;

	event->core = perf_evsel__new(&attr);
	if (!event->core)
		return error__nomem(err);
	ret = target ? internal_evsel__open_on_cgroup(event->core, target->cgroup_fd, event->cpu) :
		       open_core(event->core, tid, event->cpu);
	if (!ret && (fcntl(event_fd__fd(event), F_SETFD, FD_CLOEXEC) ||
		     ioctl(event_fd__fd(event), PERF_EVENT_IOC_ID, &event->id)))
		ret = -errno;
	if (!ret)
		return 0;
	event_fd__close(event);
	if (target && ret == -ENOENT &&
	    (attr.type == PERF_TYPE_SOFTWARE || attr.type == PERF_TYPE_TRACEPOINT)) {
		error__set(err, ENOENT, "%s: the cgroup %s has no perf_event controller",
			   event->evsel->name, target->cgroup);
		return error__hint(
			err,
			"it has one unless cgroup v1 holds that, once the root's cgroup.subtree_control enables any controller");
	}
	return ret == -ESRCH ? ret : evsel__explain_open_failure(event->evsel, -ret, err);
}

int event_fd__fd(const struct event_fd *event)
{
	return event->core ? internal_evsel__fd(event->core) : -1;
}

void event_fd__close(struct event_fd *event)
{
	if (!event->core)
		return;
	perf_evsel__close(event->core);
	perf_evsel__delete(event->core);
	event->core = NULL;
}

/*
 * Samples are decoded with what these events report, so they are enabled first and disabled last.
 */
static bool is_tracker(const struct event_fd *event)
{
	return event->evsel->kind == EVSEL_TRACKER || event->evsel->kind == EVSEL_CALLS;
}

int event_fds__enable(const struct event_fds *fds, bool tracker, void (*between)(void *arg),
		      void *arg, struct error *err)
{
	const int passes = !fds->running_tasks ? 1 :
			   fds->may_miss       ? CHURN_ENABLE_PASSES :
						 ENABLE_PASSES;

	/*
	 * A task that is forked during a pass can inherit an event while it is still disabled, and
	 * pass that state on to its own children. The next pass enables the event, provided that
	 * the fork has finished by then.
	 */
	for (int pass = 0; pass < passes; pass++) {
		if (pass) {
			usleep(FORK_US << (pass - 1) % (ENABLE_PASSES - 1));
			between(arg);
		}
		vec__for_each(event, &fds->all) {
			if (event->core && is_tracker(event) == tracker &&
			    !event->evsel->attr.enable_on_exec && perf_evsel__enable(event->core))
				return error__sys(err, errno, "%s: cannot enable it",
						  event->evsel->name);
		}
	}
	return 0;
}

void event_fds__disable_evsel(const struct event_fds *fds, const struct evsel *evsel)
{
	vec__for_each(event, &fds->all) {
		if (event->core && event->evsel == evsel)
			perf_evsel__disable(event->core);
	}
}

void event_fds__disable(const struct event_fds *fds)
{
	/* Disable the tracker last, so that no sample follows the last record about its task. */
	for (int tracker = 0; tracker < 2; tracker++) {
		vec__for_each(event, &fds->all) {
			if (event->core && is_tracker(event) == tracker)
				perf_evsel__disable(event->core);
		}
	}
}

/*
 * Reads the gate's span counts. If spans are sampled, the drain's duration histogram is kept,
 * because the drain counts durations after the filter.
 */
static void read_spans(struct evsel *evsel)
{
	struct span_counts counts = gate__read_span_counts(evsel->gate);
	struct ledger *ledger = &evsel->ledger;

	if (evsel__samples(evsel))
		memcpy(counts.durations, ledger->spans.durations, sizeof(counts.durations));
	ledger->spans = counts;
	ledger->cut_strings = counts.cut;
	ledger->unreadable = counts.unreadable;
	ledger->count = 0;
	for (int slot = 0; slot < SPAN_SLOTS; slot++)
		ledger->count += counts.durations[slot];
}

int event_fds__read(const struct event_fds *fds, struct error *err)
{
	vec__for_each(event, &fds->all) {
		struct ledger *ledger = &event->evsel->ledger;

		/*
		 * A gate's perf event counts nothing. The count comes from the gate or the drain.
		 */
		if (event->evsel->kind != EVSEL_GATE)
			ledger->count = ledger->time_enabled = ledger->time_running = 0;
		else if (ledger->timed && !event->cpu_index)
			read_spans(event->evsel);
		else if (!evsel__samples(event->evsel) && !event->cpu_index)
			ledger->count = gate__read_counts(event->evsel->gate).kept;
		if (event->evsel->attr.read_format & PERF_FORMAT_LOST)
			ledger->lost[LOSS_RING_FULL] = 0;
	}
	vec__for_each(event, &fds->all) {
		struct ledger *ledger = &event->evsel->ledger;
		struct perf_counts_values values = {};
		int ret = event->core ? perf_evsel__read(event->core, 0, 0, &values) : 0;

		if (ret)
			return error__sys(err, -ret, "%s: cannot read its counts",
					  event->evsel->name);
		ledger->count += values.val;
		ledger->time_enabled += values.ena;
		ledger->time_running += values.run;
		ledger->lost[LOSS_RING_FULL] += values.lost;
	}
	return 0;
}

static int compare_id(const void *id, const void *event)
{
	u64 a = *(const u64 *)id, b = ((const struct event_fd *)event)->id;

	return COMPARE(a, b);
}

struct event_fd *event_fds__by_id(const struct event_fds *fds, u64 id)
{
	return bsearch(&id, fds->all.items, fds->all.nr, sizeof(struct event_fd), compare_id);
}

const struct event_fd *event_fds__first(const struct event_fds *fds, const struct evsel *evsel)
{
	vec__for_each(event, &fds->all) {
		if (event->evsel == evsel)
			return event;
	}
	return NULL;
}

void event_fds__exit(struct event_fds *fds)
{
	vec__for_each(event, &fds->all)
		event_fd__close(event);
	vec__exit(&fds->all);
}
