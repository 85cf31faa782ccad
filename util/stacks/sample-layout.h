/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Rebuilds a sample with a new callchain, and without the fields that only the stack stage needs.
 */
#ifndef UTIL_STACKS_SAMPLE_LAYOUT_H
#define UTIL_STACKS_SAMPLE_LAYOUT_H

#include "util/data/sample.h"
#include "util/event/evsel.h"

/* Room for a rebuilt sample, even one that turns out too long for a record. */
#define REBUILT_WORDS_MAX (3 * (UINT16_MAX / sizeof(u64)))

struct sample_layout {
	struct data_event taken; /* how the kernel lays out the evsel's samples */
	u64 recorded_regs;	 /* the mask of user registers that the sink gets */
	bool keeps_copy;	 /* the sink gets the stack copy too */
};

struct sample_layout evsel__sample_layout(const struct evsel *evsel);
/* Returns how many frames fit into a record beside the other fields of @sample. */
size_t sample__room_for_frames(const struct sample *sample);
/*
 * Rebuilds @record in @words, with the @nr entries of @ips as its callchain. @sample is the parsed
 * @record. Returns @words, or NULL if the result is too long for a record.
 */
const struct perf_event_header *sample_layout__rebuild(const struct sample_layout *layout,
						       const struct sample *sample,
						       const union perf_event *record,
						       const u64 *ips, u64 nr,
						       u64 words[REBUILT_WORDS_MAX]);

#endif
