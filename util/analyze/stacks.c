// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/stacks.h"

#include "util/analyze/link-register.h"

#define MAX_UNWOUND 4096

int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const char *arch)
{
	stacks->conf = *conf;
	stacks->frames.machine = machine;
	unwinder__init(&stacks->unwinder, arch);
	stacks->unwound = calloc(MAX_UNWOUND, sizeof(u64));
	return stacks->unwound ? 0 : -ENOMEM;
}

void stacks__exit(struct stacks *stacks)
{
	frames__exit(&stacks->frames);
	unwinder__exit(&stacks->unwinder);
	hash_map__exit(&stacks->kept);
	vec__exit(&stacks->mended);
	vec__exit(&stacks->found);
	free(stacks->unwound);
}

static int add_frame(struct stacks *stacks, struct frame *frame, bool with_inlined)
{
	if (!frame || (with_inlined && frames__expand(&stacks->frames, frame)))
		return -ENOMEM;
	if (!with_inlined || !frame->nr_inlined)
		return vec__append(&stacks->found, frame);
	for (u32 i = 0; i < frame->nr_inlined; i++) {
		if (vec__append(&stacks->found, &frame->inlined[i]))
			return -ENOMEM;
	}
	return 0;
}

static u8 cpumode_of(u64 context)
{
	switch (context) {
	case PERF_CONTEXT_KERNEL:
		return PERF_RECORD_MISC_KERNEL;
	case PERF_CONTEXT_USER:
		return PERF_RECORD_MISC_USER;
	case PERF_CONTEXT_HV:
		return PERF_RECORD_MISC_HYPERVISOR;
	default:
		return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
	}
}

static int add_recorded(struct stacks *stacks, const struct maps *maps, const u64 *ips, size_t nr)
{
	u8 cpumode = PERF_RECORD_MISC_USER;
	struct frame **found;
	size_t depth = 0;

	if (vec__reserve(&stacks->found, nr))
		return -ENOMEM;
	found = stacks->found.items + stacks->found.nr;
	for (size_t i = 0; i < nr && depth < stacks->conf.max_depth; i++) {
		if (ips[i] >= (u64)PERF_CONTEXT_MAX) {
			cpumode = cpumode_of(ips[i]);
			/* The kernel has followed what was no frame pointer. perf drops it all. */
			if (cpumode == PERF_RECORD_MISC_CPUMODE_UNKNOWN)
				return 0;
			continue;
		}
		found[depth] = frames__find(&stacks->frames, maps, cpumode, ips[i], false);
		if (!found[depth++])
			return -ENOMEM;
	}
	stacks->found.nr += depth;
	return 0;
}

/* Adds the sample's callchain, with the link register after its first user address if need be. */
static int add_callchain(struct stacks *stacks, const struct maps *maps,
			 const struct sample *sample)
{
	u64 link = sample->regs ? unwinder__link_register(&stacks->unwinder, sample) : 0, *at;
	size_t nr = sample->nr_callchain, next = 2;
	const u64 *ips = sample->callchain;
	int lacks = 0;

	while (link && next <= nr && ips[next - 2] != PERF_CONTEXT_USER)
		next++;
	if (link && next <= nr) {
		const struct user_leaf leaf = { maps, ips[next - 1], next < nr ? ips[next] : 0,
						link };

		lacks = user_leaf__lacks_caller(&leaf, &stacks->frames, &stacks->unwinder);
	}
	if (lacks <= 0)
		return lacks ?: add_recorded(stacks, maps, ips, nr);
	if (vec__reserve(&stacks->mended, nr + 1))
		return -ENOMEM;
	at = mempcpy(stacks->mended.items, ips, next * sizeof(*ips));
	*at++ = link;
	memcpy(at, ips + next, (nr - next) * sizeof(*ips));
	return add_recorded(stacks, maps, stacks->mended.items, nr + 1);
}

int stacks__unwind(struct stacks *stacks, const struct maps *maps, const struct sample *sample)
{
	int nr = 0;

	if (stacks->conf.callchains && sample->regs && sample->stack_size)
		nr = unwinder__walk(&stacks->unwinder, maps, sample, stacks->unwound,
				    min_t(u32, stacks->conf.max_depth, MAX_UNWOUND));
	stacks->nr_unwound = max(nr, 0);
	return min(nr, 0);
}

static struct stack stack_of(struct frame *const *frames, size_t nr)
{
	return (struct stack){ .own = frames[0], .frames = frames + 1, .depth = nr - 1 };
}

int stacks__resolve(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		    struct stack *stack)
{
	struct frames *frames = &stacks->frames;
	int ret;

	stacks->found.nr = 0;
	ret = stacks__unwind(stacks, maps, sample);
	ret = ret   ?:
		      add_frame(stacks,
				frames__find(frames, maps, sample->cpumode, sample->ip, true),
				false);
	if (!ret && stacks->conf.callchains)
		ret = add_callchain(stacks, maps, sample);
	for (size_t i = 0; !ret && i < stacks->nr_unwound; i++)
		ret = add_frame(stacks,
				frames__find(frames, maps, PERF_RECORD_MISC_USER,
					     stacks->unwound[i], false),
				stacks->conf.inlines);
	if (!ret)
		*stack = stack_of(stacks->found.items, stacks->found.nr);
	return ret;
}

const struct stack *stacks__keep(struct stacks *stacks)
{
	struct stack *stack =
		hash_map__findnew(&stacks->kept, stacks->found.items,
				  stacks->found.nr * sizeof(struct frame *), sizeof(*stack), NULL);

	if (stack)
		*stack = stack_of(hash_map__key(stack), stacks->found.nr);
	return stack;
}
