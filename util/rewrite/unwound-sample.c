// SPDX-License-Identifier: GPL-2.0-only
#include "util/rewrite/unwound-sample.h"

#define RECORD_SIZE_MAX (UINT16_MAX & ~7)
/* Extra callchain entries: PERF_CONTEXT_USER, and the two that mark a truncated stack. */
#define MARKS 3

bool unwound_sample__applies(const struct stacks *stacks, const struct data_event *event)
{
	const struct unwind_arch *arch = stacks->cfi.unwinder.arch;

	return data_event__has(event, PERF_SAMPLE_CALLCHAIN) &&
	       data_event__has(event, PERF_SAMPLE_STACK_USER |
					      (arch && arch->link ? PERF_SAMPLE_REGS_USER : 0));
}

void unwound_sample__describe(struct perf_event_attr *attr)
{
	attr->sample_type &= ~(u64)(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	attr->sample_regs_user = 0;
	attr->sample_stack_user = 0;
	attr->exclude_callchain_user = 0;
}

/* Returns the start of the fields that follow the user registers and the stack dump. */
static const char *skip_user_state(const struct sample *sample, const char *end)
{
	const struct data_event *event = sample->event;
	struct cursor cur = cursor__new(sample->user_state, end - sample->user_state);
	u64 room;

	if (data_event__has(event, PERF_SAMPLE_REGS_USER) && cursor__u64(&cur))
		cursor__array(&cur, __builtin_popcountll(event->attr.sample_regs_user),
			      sizeof(u64));
	if (data_event__has(event, PERF_SAMPLE_STACK_USER) && (room = cursor__u64(&cur)))
		cursor__take(&cur, room + sizeof(u64));
	return cur.at;
}

int unwound_sample__build(struct buf *out, struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample, const union perf_event *record)
{
	const char *start = (const char *)record, *end = start + record->header.size;
	const char *chain = (const char *)(sample->callchain - 1);
	const char *after = (const char *)(sample->callchain + sample->nr_callchain);
	const char *rest = skip_user_state(sample, end);
	const size_t fixed =
		(chain - start) + sizeof(u64) + (sample->user_state - after) + (end - rest);
	const size_t room = (RECORD_SIZE_MAX - min(fixed, (size_t)RECORD_SIZE_MAX)) / sizeof(u64);
	const bool has_copy = data_event__has(sample->event, PERF_SAMPLE_STACK_USER);
	size_t nr_recorded, nr_unwound = stacks->nr_unwound;
	enum stack_cut cut = stacks->cut;
	const u64 *recorded;
	u64 nr;

	if (stacks__recorded(stacks, maps, sample, &recorded, &nr_recorded))
		return -ENOMEM;
	if (nr_recorded + nr_unwound + MARKS > room) {
		nr_recorded = min(nr_recorded, room - min(room, (size_t)MARKS));
		nr_unwound = room - min(room, nr_recorded + MARKS);
		cut = CUT_UNWIND_DEPTH;
	}
	buf__truncate(out, 0);
	buf__add(out, start, chain - start);
	buf__add_u64(out, 0);
	buf__add(out, recorded, nr_recorded * sizeof(u64));
	if (room >= MARKS && (has_copy || nr_unwound))
		buf__add_u64(out, PERF_CONTEXT_USER);
	buf__add(out, stacks->unwound, nr_unwound * sizeof(u64));
	if (room >= MARKS && cut) {
		buf__add_u64(out, PERF_CONTEXT_KERNEL);
		buf__add_u64(out, CUT_ADDRESS + cut);
	}
	nr = (out->len - (chain - start)) / sizeof(u64) - 1;
	buf__add(out, after, sample->user_state - after);
	buf__add(out, rest, end - rest);
	if (out->failed)
		return -ENOMEM;
	memcpy(out->data + (chain - start), &nr, sizeof(nr));
	((struct perf_event_header *)out->data)->size = out->len;
	return 0;
}
