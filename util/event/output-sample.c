// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/output-sample.h"

#include <string.h>

#include "util/base/clock.h"
#include "util/event/attr.h"
#include "util/sys/procfs.h"

/* The kernel pads raw data in a perf ring buffer, and does not zero the padding. */
#define RING_PADDING_MAX 7

/* The parts of a received sample, in their order within it. */
struct parts {
	const struct output_sample *head;
	const u64 *ips; /* NULL without a callchain */
	u64 nr_ips;
	const char *comm; /* sent by a gate, for the filter */
	s32 common_pid;
	const u8 *data;
	u32 size, padding_max;
	const u8 *rest; /* the user registers and user stack */
	size_t rest_size;
};

struct sample_builder *sample_builder__new(clockid_t clock)
{
	struct sample_builder *builder = calloc(1, sizeof(*builder));

	if (builder) {
		builder->clock_offset = procfs__clock_offset(clock);
		builder->monotonic_offset = procfs__clock_offset(CLOCK_MONOTONIC);
	}
	return builder;
}

void sample_builder__delete(struct sample_builder *builder)
{
	if (!builder)
		return;
	bpf_frames__exit(&builder->frames);
	buf__exit(&builder->converted);
	free(builder);
}

/*
 * Sets the sample's ip to the probed place. Returns the number of leading callchain entries to
 * skip. Sets *@missing if the place is not among the remaining frames.
 */
static u64 find_place(struct sample_builder *builder, const struct bpf_output *output,
		      const struct parts *parts, bool *missing)
{
	struct output_sample *sample = &builder->sample;
	u64 nr_kernel = 0, skipped, place = 0;

	while (nr_kernel + 1 < parts->nr_ips && parts->ips[0] == PERF_CONTEXT_KERNEL &&
	       parts->ips[nr_kernel + 1] < PERF_CONTEXT_MAX)
		nr_kernel++;
	skipped = nr_kernel ? bpf_frames__count(&builder->frames, parts->ips + 1, nr_kernel) : 0;
	if (skipped)
		sample->ip = parts->ips[1 + skipped];
	if (output->place == PLACE_IN_USER_SPACE) {
		sample->header.misc = PERF_RECORD_MISC_USER;
		sample->ip = parts->nr_ips > 1 ? parts->ips[1] : 0;
	} else if (output->place == PLACE_IN_FIELD) {
		memcpy(&place, parts->data, sizeof(place));
	} else if (output->function) {
		place = bpf_frames__missing_place(&builder->frames, output->function, sample->ip);
	}
	*missing = place;
	sample->ip = place ?: sample->ip;
	return 1 + skipped;
}

/* Writes the callchain, with the probed place as its innermost frame. Returns the end of it. */
static u8 *put_callchain(struct sample_builder *builder, const struct evsel *evsel,
			 const struct parts *parts)
{
	u64 *nr = (u64 *)(&builder->sample + 1), *to = nr + 1;
	u64 room = evsel->sampling.max_stack ?: UINT64_MAX;
	bool missing;
	u64 from = find_place(builder, evsel->output, parts, &missing);

	if (!parts->ips || !evsel__records_callchain(evsel))
		return (u8 *)nr;
	/* A function that has returned is not in the copied stack, so add its frame here. */
	if (evsel->sampling.call_graph == CALL_GRAPH_DWARF && missing && !parts->nr_ips) {
		*nr = 2;
		*to++ = PERF_CONTEXT_USER;
		*to++ = builder->sample.ip;
		return (u8 *)to;
	}
	/* With DWARF call graphs, the reader unwinds all user frames from the copied stack. */
	if (!parts->nr_ips ||
	    (evsel->sampling.call_graph == CALL_GRAPH_DWARF && parts->ips[0] == PERF_CONTEXT_USER))
		room = 0;
	if (room)
		*to++ = parts->ips[0];
	if (room && missing) {
		*to++ = builder->sample.ip;
		room--;
	}
	for (; from < parts->nr_ips && room; from++) {
		*to++ = parts->ips[from];
		room -= parts->ips[from] < PERF_CONTEXT_MAX;
	}
	*nr = to - nr - 1;
	return (u8 *)to;
}

static u32 put_fields(struct sample_builder *builder, struct bpf_output *output,
		      const struct parts *parts, u8 *to)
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
		memset(mempcpy(builder->padded, data, parts->size), 0,
		       type->layout.size - parts->size);
		data = builder->padded;
	}
	if (output->weight) {
		u64 weight = layout_field__read(output->weight, data, 0);

		builder->sample.period = output->weight->is_signed && (s64)weight < 0 ? 0 : weight;
	}
	return payload_type__convert(type, output->format_id, parts->head->tid, data, parts->size,
				     to);
}

/* Converts a probe's record in place, and returns its new size. */
static u32 convert_record(struct sample_builder *builder, struct evsel *evsel, u8 *record, u32 size)
{
	const struct readable_args args = probe_trace_event__readable_args(evsel->tev);
	struct buf *out = &builder->converted;

	buf__truncate(out, 0);
	evsel->ledger.long_strings += !readable__convert(&args, record, size, out);
	memcpy(record, buf__text(out), out->len);
	return out->len;
}

/* Writes the sample's raw data at @to, and returns its size. */
static u32 put_raw(struct sample_builder *builder, struct evsel *evsel, const struct parts *parts,
		   u8 *to)
{
	struct common_fields common = { .pid = parts->common_pid };

	if (evsel->output->typed)
		return put_fields(builder, evsel->output, parts, to);
	if (evsel->kind != EVSEL_GATE) {
		memcpy(to, parts->data, parts->size);
		return parts->size;
	}
	common.type = evsel->tev->id;
	memcpy(mempcpy(to, &common, sizeof(common)), parts->data, parts->size);
	if (evsel->tev->converts)
		return convert_record(builder, evsel, to, sizeof(common) + parts->size);
	return sizeof(common) + parts->size;
}

/*
 * Writes the user registers and stack, which end the sample. If the sample is @excess bytes too
 * long, the stack is shortened by that much. Returns the end of the sample.
 */
static u8 *put_rest(const struct evsel *evsel, const struct parts *parts, size_t excess, u8 *to)
{
	u64 *words = (u64 *)to, *size, *used;

	memcpy(to, parts->rest, parts->rest_size);
	if (!excess || evsel->sampling.call_graph != CALL_GRAPH_DWARF || !parts->rest_size)
		return to + parts->rest_size;
	size = words + 1 + (words[0] ? __builtin_popcountll(evsel->attr.sample_regs_user) : 0);
	excess = round_up(excess, sizeof(u64));
	if (*size <= excess)
		return to + parts->rest_size;
	used = size + 1 + *size / sizeof(u64);
	*size -= excess;
	size[1 + *size / sizeof(u64)] = min(*used, *size);
	return to + parts->rest_size - excess;
}

/*
 * Applies the filter and the sampling rate to a gate's sample, and counts the hit for stat. Returns
 * whether to keep the sample.
 */
static bool select_hit(struct output_sample *sample, struct evsel *evsel,
		       const struct filtered_record *record)
{
	struct selection *selection = &evsel->output->selection;
	const bool in_user_space =
		(sample->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
	const u64 weight = selection__weigh(selection, record, in_user_space) *
			   (evsel->gate->settings.period ?: 1);

	evsel->ledger.count += weight;
	if (evsel->ledger.timed && weight)
		evsel->ledger.spans.durations[63 - __builtin_clzll(weight)]++;
	sample->period = selection__sample(selection, sample->cpu, sample->time, weight);
	return sample->period;
}

static enum build_result build(struct sample_builder *builder, struct evsel *evsel,
			       const struct parts *parts)
{
	struct output_sample *sample = &builder->sample;
	u8 *size_field, *raw, *end;
	size_t whole;
	u32 size, padded;

	*sample = *parts->head;
	/* The kernel leaves the period at 0, which would make every row of a report 0.00%. */
	sample->period = 1;
	size_field = put_callchain(builder, evsel, parts);
	raw = size_field + sizeof(u32);
	size = put_raw(builder, evsel, parts, raw);
	if (evsel->kind == EVSEL_GATE &&
	    !select_hit(sample, evsel,
			&(struct filtered_record){ raw, size, parts->comm, sample->cpu }))
		return SAMPLE_LEFT_OUT;
	padded = round_up(size + sizeof(u32), sizeof(u64)) - sizeof(u32);
	memcpy(size_field, &padded, sizeof(padded));
	memset(raw + size, 0, padded - size);
	whole = raw + padded + parts->rest_size - builder->bytes;
	end = put_rest(evsel, parts, whole - min(whole, (size_t)UINT16_MAX), raw + padded);
	sample->header.size = end - builder->bytes;
	return end - builder->bytes <= UINT16_MAX ? SAMPLE_BUILT : SAMPLE_TOO_LONG;
}

/* Strips the gate's header from parts->data, which leaves only the event's fields. */
static void take_gate_header(struct parts *parts, const struct gate *gate)
{
	struct gate_header header;

	if (gate->settings.with_comm) {
		parts->comm = (const char *)parts->data;
		parts->data += GATE_COMM_SIZE;
	}
	memcpy(&header, parts->data, sizeof(header));
	parts->common_pid = header.pid;
	parts->data += sizeof(header);
	parts->size = header.size - sizeof(header);
}

enum build_result sample_builder__from_ring(struct sample_builder *builder, struct evsel *evsel,
					    const struct output_sample *sample)
{
	const u8 *end = (const u8 *)sample + sample->header.size;
	const u64 *at = (const u64 *)(sample + 1);
	struct parts parts = { .head = sample, .padding_max = RING_PADDING_MAX };

	if (evsel->attr.sample_type & PERF_SAMPLE_CALLCHAIN) {
		parts.nr_ips = *at++;
		parts.ips = at;
		at += parts.nr_ips;
	}
	parts.size = *(const u32 *)at;
	parts.data = (const u8 *)at + sizeof(u32);
	parts.rest = parts.data + parts.size;
	/* With a stack copy, a sample can overflow the 16-bit size in its header. */
	if (parts.rest > end)
		return SAMPLE_TOO_LONG;
	parts.rest_size = end - parts.rest;
	if (evsel->kind == EVSEL_GATE)
		take_gate_header(&parts, evsel->gate);
	return build(builder, evsel, &parts);
}

u64 sample_builder__time(const struct sample_builder *builder, clockid_t clock, u64 monotonic)
{
	if (clock == CLOCK_MONOTONIC)
		return monotonic;
	return monotonic + (clock__now(clock) - builder->clock_offset) -
	       (clock__now(CLOCK_MONOTONIC) - builder->monotonic_offset);
}

enum build_result sample_builder__from_ringbuf(struct sample_builder *builder, struct evsel *evsel,
					       u64 id, const void *data, size_t size)
{
	const u32 magic = evsel->output->map->stamp_magic;
	struct output_sample head = {
		.header = { .type = PERF_RECORD_SAMPLE, .misc = PERF_RECORD_MISC_USER },
		.id = id,
	};
	struct parts parts = { .head = &head, .data = data, .size = size, .rest = data };
	struct ringbuf_stamp stamp = {};

	if (size >= sizeof(stamp))
		memcpy(&stamp, (const u8 *)data + size - sizeof(stamp), sizeof(stamp));
	if (magic && stamp.magic == magic)
		parts.size -= sizeof(stamp);
	else
		stamp = (struct ringbuf_stamp){
			clock__now(CLOCK_MONOTONIC) - builder->monotonic_offset, -1, -1, -1, 0
		};
	head.pid = stamp.pid;
	head.tid = stamp.tid;
	head.cpu = stamp.cpu;
	head.time = sample_builder__time(builder, evsel->attr.clockid, stamp.time);
	return parts.size <= UINT16_MAX ? build(builder, evsel, &parts) : SAMPLE_TOO_LONG;
}
