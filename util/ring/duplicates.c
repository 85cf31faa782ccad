// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/duplicates.h"

struct latest_sample {
	struct event_fd *event; /* or NULL */
	u32 tid;
	u64 time;
};

int duplicates__init(struct duplicates *filter, size_t nr_cpus, size_t nr_evsels)
{
	*filter = (struct duplicates){ .nr_evsels = nr_evsels, .nr_latest = nr_cpus * nr_evsels };
	filter->latest = calloc(filter->nr_latest, sizeof(*filter->latest));
	return filter->latest ? 0 : -ENOMEM;
}

void duplicates__note_exit(struct duplicates *filter, u32 tid, u64 time)
{
	if (filter->latest)
		vec__append(&filter->exits, ((struct task_exit){ .tid = tid, .time = time }));
}

/* A thread that execs takes over the tid of the thread group leader, but keeps its own events. */
static bool tid_changed_hands(const struct duplicates *filter, const struct latest_sample *latest,
			      u64 time)
{
	vec__for_each(exit, &filter->exits) {
		if (exit->tid == latest->tid && latest->time <= exit->time && exit->time <= time)
			return true;
	}
	return false;
}

bool duplicates__check(struct duplicates *filter, struct event_fd *event, u32 tid, u64 time)
{
	struct latest_sample *latest =
		&filter->latest[event->cpu_index * filter->nr_evsels + event->evsel->index];

	if (!event->core)
		return true;
	if (!latest->event || latest->event == event || latest->tid != tid || tid == UINT32_MAX ||
	    tid_changed_hands(filter, latest, time)) {
		*latest = (struct latest_sample){ event, tid, time };
		return false;
	}
	event_fd__close(max(event, latest->event));
	latest->event = min(event, latest->event);
	return true;
}

/* Tracker records are at most one round ahead of the samples, so an exit is kept for two rounds. */
void duplicates__end_round(struct duplicates *filter)
{
	size_t kept = 0;

	for (size_t i = 0; filter->exits.nr && i < filter->nr_latest; i++) {
		struct latest_sample *latest = &filter->latest[i];

		vec__for_each(exit, &filter->exits) {
			if (exit->old && exit->tid == latest->tid && latest->time <= exit->time)
				latest->event = NULL;
		}
	}
	vec__for_each(exit, &filter->exits) {
		if (!exit->old) {
			exit->old = true;
			filter->exits.items[kept++] = *exit;
		}
	}
	filter->exits.nr = kept;
}

void duplicates__exit(struct duplicates *filter)
{
	free(filter->latest);
	vec__exit(&filter->exits);
}
