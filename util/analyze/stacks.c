// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/stacks.h"

#include <string.h>

#define CACHE_LIMIT (32 * MiB)
#define MAX_UNWOUND 4096

/* The words of a key. The recorded callchain follows, and then the unwound one. */
enum {
	KEY_MAPS,
	KEY_KERNEL_MAPS,
	KEY_IP,
	KEY_CPUMODE_AND_NR,
	KEY_CHAIN
};

int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const char *arch)
{
	stacks->conf = *conf;
	stacks->frames.machine = machine;
	unwinder__init(&stacks->unwinder, arch);
	stacks->key = malloc((KEY_CHAIN + MAX_UNWOUND) * sizeof(u64) + UINT16_MAX);
	return stacks->key ? 0 : -ENOMEM;
}

void stacks__exit(struct stacks *stacks)
{
	frames__exit(&stacks->frames);
	unwinder__exit(&stacks->unwinder);
	hash_map__exit(&stacks->by_address);
	hash_map__exit(&stacks->by_frames);
	vec__exit(&stacks->found);
	free(stacks->key);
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
	size_t before = stacks->found.nr;
	int ret = 0;

	for (size_t i = 0, depth = 0; !ret && i < nr && depth < stacks->conf.max_depth; i++) {
		if (ips[i] >= (u64)PERF_CONTEXT_MAX) {
			cpumode = cpumode_of(ips[i]);
			if (cpumode != PERF_RECORD_MISC_CPUMODE_UNKNOWN)
				continue;
			/* The kernel has followed something that was no frame pointer. perf drops
			 * it all. */
			stacks->found.nr = before;
			break;
		}
		ret = add_frame(stacks, frames__find(&stacks->frames, maps, cpumode, ips[i], false),
				false);
		depth++;
	}
	return ret;
}

static struct stack *resolve(struct stacks *stacks, const struct maps *maps,
			     const struct sample *sample, size_t nr_recorded, size_t nr_unwound)
{
	const u64 *unwound = stacks->key + KEY_CHAIN + nr_recorded;
	struct frames *frames = &stacks->frames;
	struct stack *stack;
	bool added;
	int ret;

	stacks->found.nr = 0;
	ret = add_frame(stacks, frames__find(frames, maps, sample->cpumode, sample->ip, true),
			false);
	ret = ret ?: add_recorded(stacks, maps, sample->callchain, nr_recorded);
	for (size_t i = 0; !ret && i < nr_unwound; i++)
		ret = add_frame(
			stacks,
			frames__find(frames, maps, PERF_RECORD_MISC_USER, unwound[i], false),
			stacks->conf.inlines);
	if (ret)
		return NULL;
	stack = hash_map__findnew(&stacks->by_frames, stacks->found.items,
				  stacks->found.nr * sizeof(struct frame *), sizeof(*stack),
				  &added);
	if (added) {
		struct frame *const *kept = hash_map__key(stack);

		*stack = (struct stack){ .own = kept[0],
					 .frames = kept + 1,
					 .depth = stacks->found.nr - 1 };
	} else if (stack) {
		stack->repeated = true;
	}
	return stack;
}

struct stack *stacks__find(struct stacks *stacks, const struct thread *thread,
			   const struct sample *sample)
{
	size_t nr_recorded = stacks->conf.callchains ? sample->nr_callchain : 0;
	u64 *key = stacks->key;
	struct stack **cached;
	int nr_unwound = 0;

	key[KEY_MAPS] = thread->maps->version;
	key[KEY_KERNEL_MAPS] = stacks->frames.machine->kernel.maps.version;
	key[KEY_IP] = sample->ip;
	key[KEY_CPUMODE_AND_NR] = nr_recorded << 8 | sample->cpumode;
	if (nr_recorded)
		memcpy(key + KEY_CHAIN, sample->callchain, nr_recorded * sizeof(u64));
	if (stacks->conf.callchains && sample->regs && sample->stack_size)
		nr_unwound = unwinder__walk(&stacks->unwinder, thread->maps, sample,
					    key + KEY_CHAIN + nr_recorded,
					    min_t(u32, stacks->conf.max_depth, MAX_UNWOUND));
	if (nr_unwound < 0)
		return NULL;

	if (stacks->by_address.arena.size > CACHE_LIMIT)
		hash_map__exit(&stacks->by_address);
	cached = hash_map__findnew(&stacks->by_address, key,
				   (KEY_CHAIN + nr_recorded + nr_unwound) * sizeof(u64),
				   sizeof(*cached), NULL);
	if (!cached)
		return NULL;
	if (*cached)
		(*cached)->repeated = true;
	else
		*cached = resolve(stacks, thread->maps, sample, nr_recorded, nr_unwound);
	return *cached;
}

void stacks__trim(struct stacks *stacks)
{
	if (stacks->by_frames.arena.size <= CACHE_LIMIT)
		return;
	hash_map__exit(&stacks->by_address);
	hash_map__exit(&stacks->by_frames);
}
