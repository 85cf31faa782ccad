/* SPDX-License-Identifier: GPL-2.0-only */
/* Selects samples by event, comm, dso, symbol, PID, TID, CPU and time. Zeroed, it keeps all. */
#ifndef UTIL_ANALYZE_FILTER_H
#define UTIL_ANALYZE_FILTER_H

#include "util/analyze/frames.h"
#include "util/data/sample.h"

struct range {
	u64 first;
	u64 last;
};

typedef VEC(struct range) range_list;

typedef VEC(const char *) name_list;

struct filter {
	const char *event_name;
	const struct data_event *event; /* filter__prepare() finds it by @event_name */
	name_list comms;
	name_list dsos;
	name_list symbols;
	range_list pids;
	range_list tids;
	range_list cpus;
	range_list times;
	/* Percentage ranges, in millionths; filter__prepare() converts them. */
	range_list time_shares;
	size_t nr_placed; /* how many entries at the end of @times came from @time_shares */
	const char *time_text;
	struct arena arena;
};

/* Each of these parses @text, an option's value, and adds to what earlier options selected. */
int filter__add_names(struct filter *filter, name_list *list, const char *text, struct error *err);
int filter__add_numbers(range_list *list, const char *text, struct error *err);
int filter__add_times(struct filter *filter, const char *text, struct error *err);

/*
 * Prepares @filter for @reader. Call it once for each recording. Fails if the recording lacks the
 * event, CPUs or times that the filter needs.
 */
int filter__prepare(struct filter *filter, const struct reader *reader, struct error *err);
void filter__exit(struct filter *filter);

bool range_list__has(const range_list *list, u64 value);
bool filter__has_comm(const struct filter *filter, const char *comm);
/* Whether @function passes the dso and symbol filters. */
bool filter__keeps_function(const struct filter *filter, const struct function *function);

/*
 * Whether @sample passes the event, time and CPU filters. As in perf, report leaves samples that
 * fail out of its totals.
 */
static inline bool filter__keeps_sample(const struct filter *filter, const struct sample *sample)
{
	return (!filter->event || sample->event == filter->event) &&
	       (!filter->times.nr || range_list__has(&filter->times, sample->time)) &&
	       (!filter->cpus.nr || range_list__has(&filter->cpus, sample->cpu));
}

/* Whether @thread passes the comm, PID and TID filters. Samples that fail stay in the totals. */
static inline bool filter__keeps_thread(const struct filter *filter, const struct thread *thread)
{
	return (!filter->comms.nr || filter__has_comm(filter, thread->comm)) &&
	       (!filter->pids.nr || range_list__has(&filter->pids, thread->pid)) &&
	       (!filter->tids.nr || range_list__has(&filter->tids, thread->tid));
}

#endif
