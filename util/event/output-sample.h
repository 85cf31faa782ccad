/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the sample that the file gets for what a program sent: with its fields and its weight. */
#ifndef UTIL_EVENT_OUTPUT_SAMPLE_H
#define UTIL_EVENT_OUTPUT_SAMPLE_H

#include "util/event/evsel.h"

/* What each of an output's samples starts with. A callchain may follow, and then the data. */
struct output_sample {
	struct perf_event_header header;
	u64 id;
	u64 ip;
	s32 pid, tid;
	u64 time;
	s32 cpu, reserved;
	u64 period;
};

/* Room to build one in, even one that turns out too long. */
struct output_scratch {
	union {
		struct output_sample sample;
		u8 bytes[3 * (UINT16_MAX + 1)];
	};
	u8 padded[PAYLOAD_SIZE_MAX];
};

/* Each returns the sample, in @scratch, or NULL if it would be longer than a record can be. */
const struct output_sample *output_sample__from_ring(const struct evsel *evsel,
						     const struct output_sample *sample,
						     struct output_scratch *scratch);
/* The kernel does not say when, where or by whom a ring buffer's record was made. */
const struct output_sample *output_sample__from_ringbuf(const struct evsel *evsel, u64 id, u64 time,
							const void *data, size_t size,
							struct output_scratch *scratch);

#endif
