// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/stats.h"

#include "util/base/put.h"
#include "util/print/escape.h"

/* Record names by type. These start at 1, and user_types at PERF_RECORD_USER_TYPE_START. */
static const char *const kernel_types[] = {
	"MMAP",
	"LOST",
	"COMM",
	"EXIT",
	"THROTTLE",
	"UNTHROTTLE",
	"FORK",
	"READ",
	"SAMPLE",
	"MMAP2",
	"AUX",
	"ITRACE_START",
	"LOST_SAMPLES",
	"SWITCH",
	"SWITCH_CPU_WIDE",
	"NAMESPACES",
	"KSYMBOL",
	"BPF_EVENT",
	"CGROUP",
	"TEXT_POKE",
	"AUX_OUTPUT_HW_ID",
	"CALLCHAIN_DEFERRED",
};
static const char *const user_types[] = {
	"ATTR",	     "EVENT_TYPE",    "TRACING_DATA", "BUILD_ID",	"FINISHED_ROUND",
	"ID_INDEX",  "AUXTRACE_INFO", "AUXTRACE",     "AUXTRACE_ERROR", "THREAD_MAP",
	"CPU_MAP",   "STAT_CONFIG",   "STAT",	      "STAT_ROUND",	"EVENT_UPDATE",
	"TIME_CONV", "FEATURE",	      "COMPRESSED",   "FINISHED_INIT",
};

static void add_count(struct buf *out, const char *name, u64 count, u64 total)
{
	if (!count)
		return;
	buf__printf(out, "%16s events: %10" PRIu64, name, count);
	if (total)
		buf__printf(out, "  (%4.1f%%)", 100.0 * count / total);
	put__text(out, "\n");
}

static void add_all(const struct analysis *analysis, const u64 *samples, struct buf *out)
{
	const u64 *counts = analysis->reader->nr_records;

	put__text(out, "\nAggregated stats:\n");
	add_count(out, "TOTAL", counts[0], 0);
	for (size_t i = 0; i < ARRAY_SIZE(kernel_types); i++)
		add_count(out, kernel_types[i], counts[1 + i], counts[0]);
	for (size_t i = 0; i < ARRAY_SIZE(user_types); i++)
		add_count(out, user_types[i], counts[PERF_RECORD_USER_TYPE_START + i], counts[0]);
	vec__for_each(pos, &analysis->reader->events.list) {
		u64 kept = samples[(*pos)->index], lost = analysis->lost_by_event[(*pos)->index];

		if (!kept && !lost)
			continue;
		escape__terminal(out, (*pos)->name);
		put__text(out, " stats:\n");
		add_count(out, "SAMPLE", kept, 0);
		add_count(out, "LOST_SAMPLES", lost, 0);
	}
}

int stats__add(struct analysis *analysis, struct buf *out, struct error *err)
{
	u64 *samples = calloc(analysis->reader->events.list.nr, sizeof(*samples));
	int ret;

	if (!samples)
		return error__nomem(err);
	while ((ret = analysis__next(analysis, err)) > 0)
		samples[analysis->sample.event->index] +=
			filter__keeps_thread(analysis->filter, analysis->thread);
	if (!ret)
		add_all(analysis, samples, out);
	free(samples);
	return ret;
}
