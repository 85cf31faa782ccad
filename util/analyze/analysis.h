/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One pass over a recording. It yields the samples in time order, and keeps a struct machine up to
 * date, so that each sample sees the threads and maps of its own time.
 */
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
	const char *weight; /* the name of the field that replaces the period, or NULL */
	bool progress;
};

/* By default, callchains and inlined functions are shown, and stacks have no depth limit. */
#define ANALYSIS_CONF_DEFAULT        \
	((struct analysis_conf){     \
		.symbols.symfs = "", \
		.stacks = { .callchains = true, .inlines = true, .max_depth = UINT32_MAX } })

struct analysis {
	struct reader *reader;
	const struct filter *filter;
	struct machine machine;
	struct stacks stacks;
	struct missing_names missing; /* code that resolves a sample's stack also adds it here */
	struct payload_text payload_text;
	struct weights weights;
	struct progress progress;
	/* Each event's __probe_func field, or NULL. */
	const struct tep_format_field **probed_fields;
	bool lacks_formats;

	/*
	 * Optional callback for a caller that resolves stacks late. It is called before the records
	 * of earlier samples are freed, and before any maps change. That is the last chance to
	 * resolve those samples' stacks. Returns 0 or -ENOMEM.
	 */
	int (*settle)(void *arg);
	void *settle_arg;
	/* Optional callback that gets every record, in time order, before it is processed. */
	int (*tap)(const struct timed_record *record, void *arg, struct error *err);
	void *tap_arg;
	/* Optional callback before more input is read. On a pipe, that read may block for long. */
	int (*before_reading)(void *arg, struct error *err);
	void *reading_arg;

	/* The current sample, which analysis__next() sets. */
	struct sample sample;
	struct thread *thread;
	u64 offset;
	const union perf_event *record;
	u32 next_count;

	u64 lost_records; /* from PERF_RECORD_LOST: records of any type */
	u64 lost_samples; /* from PERF_RECORD_LOST_SAMPLES */
	u64 *lost_by_event;
	/* Fork, comm and mmap records, from PERF_RECORD_LOST with LOST_TRACKING_ID. */
	u64 lost_tracking;

	struct deferred deferred;
	struct unwind_ahead *ahead; /* or NULL */
	struct feed feed;
};

/* Starts a pass over @reader. @reader and @conf must outlive the analysis. */
int analysis__new(struct analysis **analysis, struct reader *reader, struct analysis_conf *conf,
		  struct error *err);
/* Ends the use of the reader and the terminal. Freeing does that too. Both accept NULL. */
void analysis__stop(struct analysis *analysis);
void analysis__free(struct analysis *analysis);

/*
 * Moves to the next sample that passes filter__keeps_sample(), and stores it in @analysis->sample.
 * Returns 1, 0 at the end of the recording, or a negative errno.
 */
int analysis__next(struct analysis *analysis, struct error *err);

/* The slow path of analysis__keeps(): applies the dso and symbol filters. */
bool analysis__keeps_place(struct analysis *analysis);

/*
 * Whether the current sample passes the thread, dso and symbol filters. Samples that fail still
 * count in report's totals.
 */
static inline bool analysis__keeps(struct analysis *analysis)
{
	const struct filter *filter = analysis->filter;

	return filter__keeps_thread(filter, analysis->thread) &&
	       (likely(!filter->dsos.nr && !filter->symbols.nr) || analysis__keeps_place(analysis));
}

/*
 * A return probe's sample has its ip in the caller. For such a sample, sets *@probed to the frame
 * of the function that returned. For other samples, sets it to NULL. Returns 0 or -ENOMEM.
 */
int analysis__find_probed(struct analysis *analysis, struct frame **probed);

/*
 * Returns a hash of the current sample's event, its unresolved stack, and the versions of the maps
 * that would resolve that stack. Call stacks__unwind() first.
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
	if (probed) {
		fingerprint__add(&print, (uintptr_t)probed->function->dso, probed->mapped);
		fingerprint__add(&print, probed->function->start, 0);
	}
	return print;
}

/*
 * Whether the current sample has tracepoint fields that can be shown. A missing format or a damaged
 * payload is noted, and reported later.
 */
bool analysis__has_fields(struct analysis *analysis);
/* Appends the current sample's fields to @out, in the tracepoint's print format and unescaped. */
void analysis__add_trace(struct analysis *analysis, struct buf *out);

/*
 * Appends @address to @out, as SYMBOL+0xOFFSET if it has a symbol and otherwise in hex. @address is
 * in the kernel or in the current sample's process.
 */
void analysis__add_symbol(struct analysis *analysis, u64 address, struct buf *out);

/* Warns of what the recording lacks, and of data that cannot be shown. Call it after the pass. */
void analysis__warn(const struct analysis *analysis);
/* Prints only one of those warnings: the one about samples that arrived too late to be sorted. */
void analysis__warn_of_order(const struct analysis *analysis);

#endif
