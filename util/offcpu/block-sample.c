// SPDX-License-Identifier: GPL-2.0-only
#include "util/offcpu/block-sample.h"

#include <string.h>

#include "util/offcpu/found-stacks.h"
#include "util/offcpu/user-regs.h"

/* Appends @context and as many of the @nr frames in @ips as *@room allows. Returns the new end. */
static u64 *put_frames(u64 *to, u64 context, const u64 *ips, u64 nr, u64 *room)
{
	nr = min(nr, *room);
	if (!nr)
		return to;
	*room -= nr;
	*to++ = context;
	return mempcpy(to, ips, nr * sizeof(u64));
}

static u64 *put_regs(u64 *to, const struct block *block, u64 mask)
{
	if (!block__has_user_part(block)) {
		*to++ = PERF_SAMPLE_REGS_ABI_NONE;
		return to;
	}
	*to++ = block__is_32_bit(block) ? PERF_SAMPLE_REGS_ABI_32 : PERF_SAMPLE_REGS_ABI_64;
	for (; mask; mask &= mask - 1)
		*to++ = block__reg(block, __builtin_ctzll(mask));
	return to;
}

/* Unlike the kernel's stack copy, this one is not padded beyond the bytes that could be read. */
static u64 *put_stack(u64 *to, struct user_stack stack, size_t room)
{
	const u64 size = round_down(min((size_t)stack.size, room - 2 * sizeof(u64)), sizeof(u64));

	*to++ = size;
	if (!size)
		return to;
	to = mempcpy(to, stack.data, size);
	*to++ = size;
	return to;
}

enum build_result sample_builder__from_block(struct sample_builder *builder,
					     const struct evsel *evsel, u64 id, const void *record)
{
	const struct block *block = record;
	const struct perf_event_attr *attr = &evsel->attr;
	const struct user_stack user = found_stacks__get(evsel->output->found_stacks, block);
	const u64 nr_kernel = block->kernel_size / sizeof(u64);
	const u64 own = bpf_frames__count(&builder->frames, block->stacks, nr_kernel);
	const bool in_user = block__has_user_part(block);
	u64 *nr = (u64 *)(&builder->sample + 1), *to = nr + 1;
	u64 room = attr->sample_max_stack ?: PERF_MAX_STACK_DEPTH;
	size_t size;

	/* As in perf, the IP is the user address. The kernel address is always the scheduler's. */
	builder->sample = (struct output_sample){
		.header = { .type = PERF_RECORD_SAMPLE,
			    .misc = in_user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL },
		.id = id,
		.ip = in_user	? block__reg(block, USER_REG_IP) :
		      nr_kernel ? block->stacks[own] :
				  0,
		.pid = block->pid,
		.tid = block->tid,
		.time = sample_builder__time(builder, attr->clockid, block->end),
		.cpu = block->cpu,
		.period = block->duration,
	};
	to = put_frames(to, PERF_CONTEXT_KERNEL, block->stacks + own, nr_kernel - own, &room);
	if (in_user && !attr->sample_stack_user)
		to = put_frames(to, PERF_CONTEXT_USER, user.data, user.size / sizeof(u64), &room);
	*nr = to - nr - 1;
	if (attr->sample_type & PERF_SAMPLE_REGS_USER)
		to = put_regs(to, block, attr->sample_regs_user);
	size = (u8 *)to - builder->bytes;
	if (size > UINT16_MAX - 2 * sizeof(u64))
		return SAMPLE_TOO_LONG;
	if (attr->sample_type & PERF_SAMPLE_STACK_USER)
		to = put_stack(to, in_user ? user : (struct user_stack){}, UINT16_MAX - size);
	builder->sample.header.size = (u8 *)to - builder->bytes;
	return SAMPLE_BUILT;
}
