/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds the sample that the sink receives from a record that a BPF program sent. The sample gets
 * the probed address, the typed fields and the weight.
 */
#ifndef UTIL_EVENT_OUTPUT_SAMPLE_H
#define UTIL_EVENT_OUTPUT_SAMPLE_H

#include "util/event/bpf-frames.h"
#include "util/event/evsel.h"

/* The fixed start of each such sample. An optional callchain follows, and then the raw data. */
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
	/* Space for the sample being built, even if it turns out too long for a record. */
	union {
		struct output_sample sample;
		u8 bytes[3 * (UINT16_MAX + 1)];
	};
	u8 padded[PAYLOAD_SIZE_MAX];
	struct buf converted;
	struct bpf_frames frames;
	s64 clock_offset;     /* the time namespace's offset for the run's clock */
	s64 monotonic_offset; /* the time namespace's offset for CLOCK_MONOTONIC */
};

enum build_result {
	SAMPLE_BUILT,	 /* the sample is in builder->sample */
	SAMPLE_LEFT_OUT, /* the filter or the sampling rate dropped it */
	SAMPLE_TOO_LONG, /* it does not fit in a record */
};

/* @clock is the clock of the run's timestamps. Returns NULL when out of memory. */
struct sample_builder *sample_builder__new(clockid_t clock);
/* Accepts NULL. */
void sample_builder__delete(struct sample_builder *builder);

/* Converts @monotonic, a CLOCK_MONOTONIC time from the kernel, to the run's @clock. */
u64 sample_builder__time(const struct sample_builder *builder, clockid_t clock, u64 monotonic);

enum build_result sample_builder__from_ring(struct sample_builder *builder, struct evsel *evsel,
					    const struct output_sample *sample);
/* Builds a sample from a BPF ring buffer record. @id is one of the sample IDs of @evsel. */
enum build_result sample_builder__from_ringbuf(struct sample_builder *builder, struct evsel *evsel,
					       u64 id, const void *data, size_t size);

#endif
