/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a struct block into the sample that the kernel would take as the thread left the CPU. */
#ifndef UTIL_OFFCPU_BLOCK_SAMPLE_H
#define UTIL_OFFCPU_BLOCK_SAMPLE_H

#include "util/event/output-sample.h"

/*
 * Builds the sample in @builder. @evsel is the EVSEL_OFF_CPU event, @id is one of its sample IDs,
 * and @record is a struct block from its ring buffer.
 */
enum build_result sample_builder__from_block(struct sample_builder *builder,
					     const struct evsel *evsel, u64 id, const void *record);

#endif
