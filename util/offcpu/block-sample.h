/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes a block into the sample that the kernel would have taken where the thread left the CPU. */
#ifndef UTIL_OFFCPU_BLOCK_SAMPLE_H
#define UTIL_OFFCPU_BLOCK_SAMPLE_H

#include "util/event/output-sample.h"

/* @evsel is the EVSEL_OFF_CPU, @id one of its IDs, and @record is from its ring buffer. */
enum build_result sample_builder__from_block(struct sample_builder *builder,
					     const struct evsel *evsel, u64 id, const void *record);

#endif
