// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/evlist.h"

#include <perf/evlist.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"

#define ENABLE_PASSES 5

void evlist__init(struct evlist *evlist)
{
	*evlist = (struct evlist){};
	perf_evlist__init(&evlist->core);
}

void evlist__add(struct evlist *evlist, struct evsel *evsel)
{
	perf_evlist__add(&evlist->core, &evsel->core);
}

struct evsel *evlist__next(struct evlist *evlist, struct evsel *prev)
{
	struct perf_evsel *next = perf_evlist__next(&evlist->core, prev ? &prev->core : NULL);

	return next ? container_of(next, struct evsel, core) : NULL;
}

struct evsel *evlist__find(struct evlist *evlist, const char *name)
{
	struct evsel *near = NULL;

	evlist__for_each(evsel, evlist) {
		const char *rest = text__after(evsel->name, name);

		if (rest && !*rest)
			return evsel;
		if (rest && !near && !evsel->tev &&
		    (*rest == '/' || (*rest == ':' && !evsel->output)))
			near = evsel;
	}
	return near;
}

int evlist__enable(struct evlist *evlist, bool tracker, struct error *err)
{
	/*
	 * A task that is forked during a pass can inherit the state from before it, and hand that
	 * on for good. The next pass mends it, if it comes after that fork has had the time to end.
	 */
	for (int pass = 0; pass < (evlist->running_tasks ? ENABLE_PASSES : 1); pass++) {
		if (pass)
			usleep(FORK_US << (pass - 1));
		vec__for_each(event, &evlist->fds) {
			if ((event->evsel == evlist->tracker) == tracker &&
			    !event->evsel->core.attr.enable_on_exec &&
			    ioctl(event->fd, PERF_EVENT_IOC_ENABLE, 0))
				return error__sys(err, errno, "%s: cannot enable it",
						  event->evsel->name);
		}
	}
	return 0;
}

void evlist__disable_evsel(struct evlist *evlist, const struct evsel *evsel)
{
	vec__for_each(event, &evlist->fds) {
		if (event->fd >= 0 && event->evsel == evsel)
			ioctl(event->fd, PERF_EVENT_IOC_DISABLE, 0);
	}
}

void evlist__disable(struct evlist *evlist)
{
	/* The tracker last, so that no sample comes after the last news of its task. */
	for (int tracker = 0; tracker < 2; tracker++) {
		vec__for_each(event, &evlist->fds) {
			if (event->fd >= 0 && (event->evsel == evlist->tracker) == tracker)
				ioctl(event->fd, PERF_EVENT_IOC_DISABLE, 0);
		}
	}
	pins__stop(&evlist->pins);
}

int evlist__read_totals(struct evlist *evlist, struct error *err)
{
	vec__for_each(event, &evlist->fds) {
		struct evsel_totals *totals = &event->evsel->totals;
		bool timed = event->evsel->core.attr.read_format & PERF_FORMAT_TOTAL_TIME_ENABLED;
		u64 values[5]; /* the count, the two times if it is timed, the ID and the losses */
		ssize_t nr = timed ? 5 : 3;

		if (event->fd < 0)
			continue;
		if (read(event->fd, values, sizeof(values)) != nr * (ssize_t)sizeof(u64))
			return error__sys(err, errno ?: EIO,
					  "%s: cannot read how many samples were lost",
					  event->evsel->name);
		totals->count += values[0];
		totals->enabled += timed ? values[1] : 0;
		totals->running += timed ? values[2] : 0;
		totals->lost += values[nr - 1];
	}
	return 0;
}

static int compare_id(const void *id, const void *event)
{
	u64 a = *(const u64 *)id, b = ((const struct event_fd *)event)->id;

	return COMPARE(a, b);
}

struct event_fd *evlist__fd_by_id(const struct evlist *evlist, u64 id)
{
	return bsearch(&id, evlist->fds.items, evlist->fds.nr, sizeof(struct event_fd), compare_id);
}

const struct event_fd *evlist__first_fd(const struct evlist *evlist, const struct evsel *evsel)
{
	vec__for_each(event, &evlist->fds) {
		if (event->evsel == evsel)
			return event;
	}
	return NULL;
}

void evlist__exit(struct evlist *evlist)
{
	struct evsel *evsel;

	pins__exit(&evlist->pins);
	vec__for_each(event, &evlist->fds)
		file__close(&event->fd);
	vec__exit(&evlist->fds);
	while ((evsel = evlist__next(evlist, NULL))) {
		perf_evlist__remove(&evlist->core, &evsel->core);
		evsel__delete(evsel);
	}
	evsel__delete(evlist->tracker);
	perf_evlist__exit(&evlist->core);
}
