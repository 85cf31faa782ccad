/* SPDX-License-Identifier: GPL-2.0-only */
/* Which samples the user has asked for. All zeroes lets every one through. */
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
	name_list comms;
	name_list dsos;
	name_list symbols;
	range_list pids;
	range_list tids;
	range_list cpus;
	range_list times;
	range_list time_shares; /* in millionths of the recording, until filter__prepare() */
	size_t nr_placed;	/* of @times, those that the shares have come to */
	const char *time_text;
	struct arena arena;
};

/* Each takes the value of its option, and adds to what earlier ones have chosen. */
int filter__add_names(struct filter *filter, name_list *list, const char *text, struct error *err);
int filter__add_numbers(range_list *list, const char *text, struct error *err);
int filter__add_times(struct filter *filter, const char *text, struct error *err);

/* For each recording in turn. Fails if the recording lacks what the filter needs. */
int filter__prepare(struct filter *filter, const struct reader *reader, struct error *err);
void filter__exit(struct filter *filter);

bool range_list__has(const range_list *list, u64 value);
bool filter__has_comm(const struct filter *filter, const char *comm);
/* By its dso and its name. */
bool filter__keeps_function(const struct filter *filter, const struct function *function);

/* By time and CPU. As in perf, report leaves the samples that fail this out of its totals. */
static inline bool filter__keeps_sample(const struct filter *filter, const struct sample *sample)
{
	return (!filter->times.nr || range_list__has(&filter->times, sample->time)) &&
	       (!filter->cpus.nr || range_list__has(&filter->cpus, sample->cpu));
}

/* By comm, pid and tid. Those that fail this still count. */
static inline bool filter__keeps_thread(const struct filter *filter, const struct thread *thread)
{
	return (!filter->comms.nr || filter__has_comm(filter, thread->comm)) &&
	       (!filter->pids.nr || range_list__has(&filter->pids, thread->pid)) &&
	       (!filter->tids.nr || range_list__has(&filter->tids, thread->tid));
}

#endif
