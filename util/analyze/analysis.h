/* SPDX-License-Identifier: GPL-2.0-only */
/* One pass over a recording: its samples in time order, each with the machine as it then stood. */
#ifndef UTIL_ANALYZE_ANALYSIS_H
#define UTIL_ANALYZE_ANALYSIS_H

#include "util/analyze/filter.h"
#include "util/analyze/fingerprint.h"
#include "util/analyze/missing-names.h"
#include "util/base/progress.h"
#include "util/data/deferred.h"
#include "util/data/feed.h"
#include "util/data/payload-text.h"
#include "util/weigh/weights.h"

struct analysis_conf {
	struct symbol_conf symbols;
	struct stack_conf stacks;
	struct filter filter;
	const char *weight; /* the field that stands in for the period, or NULL */
	bool progress;
};

/* The depth is the default of kernel.perf_event_max_stack. */
#define ANALYSIS_CONF_DEFAULT        \
	((struct analysis_conf){     \
		.symbols.symfs = "", \
		.stacks = { .callchains = true, .inlines = true, .max_depth = UINT32_MAX } })

struct analysis {
	struct reader *reader;
	const struct filter *filter;
	struct machine machine;
	struct stacks stacks;
	struct missing_names missing; /* whoever resolves a sample's stack adds it here */
	struct payload_text payload_text;
	struct weights weights;
	struct progress progress;
	const struct tep_format_field **probed_fields; /* by event */
	bool lacks_formats;

	/*
	 * If set, is called before earlier samples' records are let go, or any maps change. Until
	 * then, their stacks can still be resolved. Gives 0 or -ENOMEM.
	 */
	int (*settle)(void *arg);
	void *settle_arg;
	/* If set, is given each record in its turn, before anything here takes it. */
	int (*tap)(const struct timed_record *record, void *arg, struct error *err);
	void *tap_arg;
	/* If set, is called before more is read, which may take any time from a pipe. */
	int (*before_reading)(void *arg, struct error *err);
	void *reading_arg;

	/* What analysis__next() has found. */
	struct sample sample;
	struct thread *thread;
	u64 offset;
	const union perf_event *record;
	u32 next_count;

	u64 lost_records; /* by the rings' own account, of any type */
	u64 lost_samples; /* by the events' */
	u64 *lost_by_event;
	u64 lost_tracking; /* forks, names and maps, by a LOST_TRACKING_ID record */

	struct deferred deferred;
	struct feed feed;
};

/* @reader and @conf must outlast the analysis. */
int analysis__new(struct analysis **analysis, struct reader *reader, struct analysis_conf *conf,
		  struct error *err);
void analysis__free(struct analysis *analysis);

/* Gives 1 and the next sample that filter__keeps_sample(), or 0 at the end. */
int analysis__next(struct analysis *analysis, struct error *err);

/* The slow part of analysis__keeps(). */
bool analysis__keeps_place(struct analysis *analysis);

/* By its sample's thread, dso and symbol. Samples that fail this still count in report's totals. */
static inline bool analysis__keeps(struct analysis *analysis)
{
	const struct filter *filter = analysis->filter;

	return filter__keeps_thread(filter, analysis->thread) &&
	       (likely(!filter->dsos.nr && !filter->symbols.nr) || analysis__keeps_place(analysis));
}

/*
 * A return probe fires in the caller. Sets *@probed to the frame of the function that has returned,
 * or to NULL for any other sample. Gives 0 or -ENOMEM.
 */
int analysis__find_probed(struct analysis *analysis, struct frame **probed);

/* Of its sample's event, its raw stack, and what decides how that is read. After stacks__unwind().
 */
static inline struct fingerprint analysis__fingerprint(const struct analysis *analysis,
						       const struct frame *probed)
{
	const struct stacks *stacks = &analysis->stacks;
	const struct sample *sample = &analysis->sample;
	struct fingerprint print = {};

	fingerprint__add(&print, sample->ip, (u64)sample->event->index << 8 | sample->cpumode);
	fingerprint__add(&print, analysis->thread->maps->version,
			 analysis->machine.kernel.maps.version);
	if (stacks->conf.callchains)
		fingerprint__add_words(&print, sample->callchain, sample->nr_callchain);
	if (stacks->link || stacks->cut)
		fingerprint__add(&print, stacks->link, stacks->cut);
	if (stacks->nr_unwound)
		fingerprint__add_words(&print, stacks->unwound, stacks->nr_unwound);
	if (probed)
		fingerprint__add(&print, (uintptr_t)probed, 0);
	return print;
}

/* Whether its sample has fields that can be shown. What stands in the way is reported later. */
bool analysis__has_fields(struct analysis *analysis);
/* Adds them to @out, as their tracepoint prints them and unescaped. */
void analysis__add_trace(struct analysis *analysis, struct buf *out);

/* Adds an address of the kernel or of its sample's process, as SYMBOL+0xOFFSET if it has one. */
void analysis__add_symbol(struct analysis *analysis, u64 address, struct buf *out);

/* Warns of what the recording lacks, or holds that cannot be shown. For when it has been read. */
void analysis__warn(const struct analysis *analysis);
/* The part of that about samples that came too late to be sorted. */
void analysis__warn_of_order(const struct analysis *analysis);

#endif
