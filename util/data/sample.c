// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/sample.h"

#include "util/data/cursor.h"

static inline void parse_counts(struct sample *sample, struct cursor *cur, u64 format)
{
	size_t times = !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
		       !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	size_t words = 1 + !!(format & PERF_FORMAT_ID) + !!(format & PERF_FORMAT_LOST), id_at = 1;
	u64 nr = 1;

	if (format & PERF_FORMAT_GROUP) {
		nr = cursor__u64(cur);
		cursor__take(cur, times * sizeof(u64));
	} else {
		words += times;
		id_at += times;
	}
	sample->counts = cursor__array(cur, nr, words * sizeof(u64));
	if (!sample->counts || !(format & PERF_FORMAT_ID))
		return;
	sample->count_ids = sample->counts + id_at;
	sample->nr_counts = nr;
	sample->count_words = words;
}

static void parse_branches(struct sample *sample, struct cursor *cur, u64 branch_type)
{
	/* PERF_SAMPLE_BRANCH_COUNTERS, from Linux 6.8. */
	const u64 has_counters = 1 << 19;
	u64 nr = cursor__u64(cur);

	if (branch_type & PERF_SAMPLE_BRANCH_HW_INDEX)
		cursor__u64(cur);
	sample->branches = cursor__array(cur, nr, sizeof(struct perf_branch_entry));
	sample->nr_branches = nr;
	if (branch_type & has_counters)
		cursor__array(cur, nr, sizeof(u64));
}

static void parse_user_stack(struct sample *sample, struct cursor *cur)
{
	u64 room = cursor__u64(cur);

	if (!room)
		return;
	sample->stack = cursor__take(cur, room);
	sample->stack_size = cursor__u64(cur);
	if (sample->stack_size > room)
		cur->failed = true;
}

bool sample__parse(struct sample *sample, const struct data_event *event,
		   const union perf_event *record)
{
	struct cursor cur =
		cursor__new(&record->header + 1, record->header.size - sizeof(record->header));
	const u64 *word = cursor__take(&cur, event->nr_leading_words * sizeof(u64));
	const struct perf_event_attr *attr = &event->attr;
	const u64 type = attr->sample_type;
	u64 ids;

	if (!word)
		return false;
	/* Set each field singly: clearing the whole struct would take longer than the parsing. */
	sample->event = event;
	sample->cpumode = record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
	word += !!(type & PERF_SAMPLE_IDENTIFIER);
	sample->ip = type & PERF_SAMPLE_IP ? *word++ : 0;
	ids = type & PERF_SAMPLE_TID ? *word++ : UINT64_MAX;
	sample->pid = ids;
	sample->tid = ids >> 32;
	sample->time = type & PERF_SAMPLE_TIME ? *word++ : 0;
	sample->addr = type & PERF_SAMPLE_ADDR ? *word++ : 0;
	word += !!(type & PERF_SAMPLE_ID) + !!(type & PERF_SAMPLE_STREAM_ID);
	sample->cpu = type & PERF_SAMPLE_CPU ? (s32)*word++ : -1;
	sample->period = type & PERF_SAMPLE_PERIOD ? *word : attr->sample_period;

	sample->nr_counts = 0;
	if (type & PERF_SAMPLE_READ)
		parse_counts(sample, &cur, attr->read_format);

	sample->callchain = NULL;
	sample->nr_callchain = 0;
	sample->deferred = false;
	if (type & PERF_SAMPLE_CALLCHAIN) {
		u64 nr = cursor__u64(&cur);

		sample->callchain = cursor__array(&cur, nr, sizeof(u64));
		sample->nr_callchain = nr;
		sample->deferred = sample->callchain && nr >= 2 &&
				   sample->callchain[nr - 2] == CONTEXT_USER_DEFERRED;
	}
	sample->raw_size = type & PERF_SAMPLE_RAW ? cursor__u32(&cur) : 0;
	sample->raw = type & PERF_SAMPLE_RAW ? cursor__take(&cur, sample->raw_size) : NULL;
	sample->branches = NULL;
	sample->nr_branches = 0;
	if (type & PERF_SAMPLE_BRANCH_STACK)
		parse_branches(sample, &cur, attr->branch_sample_type);

	sample->user_state = cur.at;
	sample->regs = NULL;
	sample->regs_abi = type & PERF_SAMPLE_REGS_USER ? cursor__u64(&cur) : 0;
	if (sample->regs_abi)
		sample->regs = cursor__array(&cur, __builtin_popcountll(attr->sample_regs_user),
					     sizeof(u64));
	sample->stack = NULL;
	sample->unwound = NULL;
	sample->stack_size = 0;
	if (type & PERF_SAMPLE_STACK_USER)
		parse_user_stack(sample, &cur);
	return !cur.failed;
}

bool sample__parse_by_attr(struct sample *sample, const struct perf_event_attr *attr,
			   const struct perf_event_header *record)
{
	const struct data_event event = { *attr,
					  .nr_leading_words = __builtin_popcountll(
						  attr->sample_type & SAMPLE_LEADING_FIELDS) };
	const bool parsed = sample__parse(sample, &event, (const union perf_event *)record);

	sample->event = NULL;
	return parsed;
}

const struct perf_event_header *sample__finish_copy(const struct sample *sample,
						    const struct perf_event_header *record,
						    struct buf *copy)
{
	const u8 *rest = sample->raw + sample->raw_size, *end = (const u8 *)record + record->size;
	const size_t whole = copy->len + (end - rest);
	u64 room = 0, excess = 0;

	if (whole > UINT16_MAX && sample->stack) {
		memcpy(&room, sample->stack - sizeof(room), sizeof(room));
		excess = round_up(whole - UINT16_MAX, sizeof(u64));
	}
	if (excess < room) {
		buf__add(copy, rest, sample->stack - sizeof(room) - rest);
		buf__add_u64(copy, room - excess);
		buf__add(copy, sample->stack, room - excess);
		buf__add_u64(copy, min(sample->stack_size, room - excess));
		rest = sample->stack + room + sizeof(u64);
	}
	buf__add(copy, rest, end - rest);
	if (copy->failed || copy->len > UINT16_MAX)
		return NULL;
	((struct perf_event_header *)copy->data)->size = copy->len;
	return (const struct perf_event_header *)copy->data;
}

static const void *moved(const void *field, const void *record, const void *copy)
{
	return field ? (const char *)copy + ((const char *)field - (const char *)record) : NULL;
}

void sample__move(struct sample *sample, const union perf_event *record, const void *copy)
{
	sample->nr_counts = 0;
	sample->callchain = moved(sample->callchain, record, copy);
	sample->raw = moved(sample->raw, record, copy);
	sample->branches = moved(sample->branches, record, copy);
	sample->user_state = moved(sample->user_state, record, copy);
	sample->regs = moved(sample->regs, record, copy);
	sample->stack = moved(sample->stack, record, copy);
}
