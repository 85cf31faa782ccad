// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/output-sample.h"

#include <string.h>

/* The kernel pads the data in a perf ring, with whatever was there before. */
#define RING_PADDING_MAX 7

/* A sample in three parts, of which the middle one is replaced. */
struct parts {
	const struct output_sample *head;
	size_t head_size;
	const u8 *data;
	u32 size, padding_max;
	const u8 *rest;
	size_t rest_size;
};

static u32 convert(struct bpf_output *output, const struct parts *parts, u8 *to,
		   struct output_scratch *scratch)
{
	const struct payload_type *type = &output->type;
	bool unbounded = type->tail && !type->tail->count;
	const u8 *data = parts->data;

	if (parts->size < type->least_size ||
	    (!unbounded && parts->size > type->layout.size + parts->padding_max)) {
		output->misfits++;
		output->misfit_size = parts->size;
	}
	if (parts->size < type->layout.size) {
		memset(mempcpy(scratch->padded, data, parts->size), 0,
		       type->layout.size - parts->size);
		data = scratch->padded;
	}
	if (output->weight) {
		u64 weight = layout_field__read(output->weight, data, 0);

		scratch->sample.period = output->weight->is_signed && (s64)weight < 0 ? 0 : weight;
	}
	return payload_type__convert(type, output->format_id, parts->head->tid, data, parts->size,
				     to);
}

static const struct output_sample *build(struct bpf_output *output, const struct parts *parts,
					 struct output_scratch *scratch)
{
	u8 *size_field = mempcpy(scratch->bytes, parts->head, parts->head_size);
	u8 *raw = size_field + sizeof(u32), *end;
	u32 size = parts->size, padded;

	/* The kernel leaves it 0, which would make every row of a report 0.00%. */
	scratch->sample.period = 1;
	if (output->typed)
		size = convert(output, parts, raw, scratch);
	else
		memcpy(raw, parts->data, size);
	padded = round_up(size + sizeof(u32), sizeof(u64)) - sizeof(u32);
	memcpy(size_field, &padded, sizeof(padded));
	memset(raw + size, 0, padded - size);
	end = mempcpy(raw + padded, parts->rest, parts->rest_size);
	scratch->sample.header.size = end - scratch->bytes;
	return end - scratch->bytes <= UINT16_MAX ? &scratch->sample : NULL;
}

const struct output_sample *output_sample__from_ring(const struct evsel *evsel,
						     const struct output_sample *sample,
						     struct output_scratch *scratch)
{
	const u8 *start = (const u8 *)sample;
	const u64 *at = (const u64 *)(sample + 1);
	struct parts parts = { .head = sample, .padding_max = RING_PADDING_MAX };

	if (evsel->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		at += 1 + *at;
	parts.head_size = (const u8 *)at - start;
	parts.size = *(const u32 *)at;
	parts.data = (const u8 *)at + sizeof(u32);
	parts.rest = parts.data + parts.size;
	/* With its stack, a sample can outgrow the 16 bits that its size has. */
	if (parts.rest > start + sample->header.size)
		return NULL;
	parts.rest_size = start + sample->header.size - parts.rest;
	return build(evsel->output, &parts, scratch);
}

const struct output_sample *output_sample__from_ringbuf(const struct evsel *evsel, u64 id, u64 time,
							const void *data, size_t size,
							struct output_scratch *scratch)
{
	const struct output_sample head = {
		.header = { .type = PERF_RECORD_SAMPLE, .misc = PERF_RECORD_MISC_USER },
		.id = id,
		.pid = -1,
		.tid = -1,
		.time = time,
		.cpu = -1,
	};
	const struct parts parts = {
		.head = &head, .head_size = sizeof(head), .data = data, .size = size, .rest = data
	};

	return size <= UINT16_MAX ? build(evsel->output, &parts, scratch) : NULL;
}
