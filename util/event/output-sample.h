/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the sample that the sink gets for what was sent: with its place, its fields and its
 * weight. */
#ifndef UTIL_EVENT_OUTPUT_SAMPLE_H
#define UTIL_EVENT_OUTPUT_SAMPLE_H

#include "util/event/bpf-frames.h"
#include "util/event/evsel.h"

/* What each such sample starts with. A callchain may follow, and then the data. */
struct output_sample {
	struct perf_event_header header;
	u64 id;
	u64 ip;
	s32 pid, tid;
	u64 time;
	s32 cpu, reserved;
	u64 period;
};

struct sample_builder {
	/* Room for a sample, even one that turns out too long. */
	union {
		struct output_sample sample;
		u8 bytes[3 * (UINT16_MAX + 1)];
	};
	u8 padded[PAYLOAD_SIZE_MAX];
	struct buf converted;
	struct bpf_frames frames;
	s64 clock_offset;     /* what a time namespace adds to the run's clock */
	s64 monotonic_offset; /* and to CLOCK_MONOTONIC */
};

enum build_result {
	SAMPLE_BUILT,	 /* in builder->sample */
	SAMPLE_LEFT_OUT, /* by the filter or the rate */
	SAMPLE_TOO_LONG, /* for a record */
};

/* @clock is the run's. Returns NULL when out of memory. */
struct sample_builder *sample_builder__new(clockid_t clock);
/* Accepts NULL. */
void sample_builder__delete(struct sample_builder *builder);

/* The time of the run's @clock at which the kernel's CLOCK_MONOTONIC was @monotonic. */
u64 sample_builder__time(const struct sample_builder *builder, clockid_t clock, u64 monotonic);

enum build_result sample_builder__from_ring(struct sample_builder *builder, struct evsel *evsel,
					    const struct output_sample *sample);
/* @id is one of the evsel's. */
enum build_result sample_builder__from_ringbuf(struct sample_builder *builder, struct evsel *evsel,
					       u64 id, const void *data, size_t size);

#endif
