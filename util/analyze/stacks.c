// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/stacks.h"

#include "util/analyze/link-register.h"
#include "util/base/log.h"

/* The LBR depth of Intel CPUs since Skylake. It is used if the recording does not give one. */
#define DEFAULT_LBR_DEPTH 32

/* HEADER_CPU_PMU_CAPS is a count, followed by that many pairs of name and value. */
static u64 read_lbr_depth(const struct reader *reader)
{
	struct cursor cur = reader__feature(reader, HEADER_CPU_PMU_CAPS);

	for (u32 left = cursor__u32(&cur); left && !cur.failed; left--) {
		const char *name = cursor__string(&cur), *value = cursor__string(&cur);

		if (strcmp(name, "branches") == 0)
			return strtoull(value, NULL, 10);
	}
	return DEFAULT_LBR_DEPTH;
}

int stacks__init(struct stacks *stacks, const struct stack_conf *conf, struct machine *machine,
		 const struct reader *reader)
{
	stacks->conf = *conf;
	stacks->frames.machine = machine;
	stacks->cfi.unwinder.arch = unwind_arch__find(reader__feature_string(reader, HEADER_ARCH));
	stacks->lbr_depth = read_lbr_depth(reader);
	stacks->unwound = calloc(MAX_UNWOUND, sizeof(u64));
	return stacks->unwound ? 0 : -ENOMEM;
}

void stacks__prefer_short_lived(struct stacks *stacks, const struct data_events *events)
{
	bool unwinds = false;

	vec__for_each(event, &events->list)
		unwinds |=
			(*event)->was_unwound ||
			data_event__has(*event, PERF_SAMPLE_STACK_USER | PERF_SAMPLE_BRANCH_STACK);
	stacks->frames.short_lived = !(unwinds && stacks->conf.callchains && stacks->conf.inlines);
}

void stacks__exit(struct stacks *stacks)
{
	frames__exit(&stacks->frames);
	mapped_cfi__exit(&stacks->cfi);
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
			/*
			 * An unknown context means that the kernel followed a bad frame pointer.
			 * Drop the whole callchain, as perf does.
			 */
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

int stacks__recorded(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		     const u64 **entries, size_t *nr_entries)
{
	u64 link = sample->callchain ? stacks->link : 0, *at;
	size_t nr = *nr_entries = stacks->nr_recorded, next = 2;
	const u64 *ips = *entries = sample->callchain;
	int lacks = 0;

	while (link && next <= nr && ips[next - 2] != PERF_CONTEXT_USER)
		next++;
	if (link && next <= nr) {
		const struct user_leaf leaf = { maps, ips[next - 1], next < nr ? ips[next] : 0,
						link };

		lacks = user_leaf__lacks_caller(&leaf, &stacks->frames, &stacks->cfi);
	}
	if (lacks <= 0)
		return lacks;
	if (vec__reserve(&stacks->mended, nr + 1))
		return -ENOMEM;
	at = mempcpy(stacks->mended.items, ips, next * sizeof(*ips));
	*at++ = link;
	memcpy(at, ips + next, (nr - next) * sizeof(*ips));
	*entries = stacks->mended.items;
	*nr_entries = nr + 1;
	return 0;
}

static int add_callchain(struct stacks *stacks, const struct maps *maps,
			 const struct sample *sample)
{
	const u64 *ips;
	size_t nr;

	return stacks__recorded(stacks, maps, sample, &ips, &nr) ?:
		       add_recorded(stacks, maps, ips, nr);
}

/* Returns why the callchain was truncated, if it was. Keeps the marker out of @nr_recorded. */
static enum stack_cut find_recorded_cut(struct stacks *stacks, const struct sample *sample)
{
	const size_t nr = sample->nr_callchain;
	const size_t limit =
		max_t(size_t, sample->event->attr.sample_max_stack, PERF_MAX_STACK_DEPTH);
	const u64 last = nr ? sample->callchain[nr - 1] : 0;
	enum stack_cut cut = stack_cut__at(last);

	stacks->nr_recorded = nr - !!cut;
	if (!cut && !sample->event->was_unwound && nr >= limit && last < (u64)PERF_CONTEXT_MAX &&
	    callchain__depth(sample->callchain, nr) == limit)
		cut = CUT_KERNEL_DEPTH;
	return cut;
}

/* As in perf, the innermost frame is the last call's target. The others are the call sites. */
static void read_lbr_stack(struct stacks *stacks, const struct sample *sample, size_t max)
{
	struct perf_branch_entry branch;
	size_t nr = 0;

	for (size_t i = 0; i < sample->nr_branches && nr < max; i++) {
		memcpy(&branch, sample->branches + i * sizeof(branch), sizeof(branch));
		if (!i)
			stacks->unwound[nr++] = branch.to;
		if (nr < max)
			stacks->unwound[nr++] = branch.from;
	}
	stacks->nr_unwound = nr;
	stacks->nr_recorded = callchain__find_user(sample->callchain, stacks->nr_recorded);
	stacks->cut = sample->nr_branches == stacks->lbr_depth ? CUT_LBR_DEPTH : CUT_NONE;
}

/* 'pack' has put the frames that it unwound after the callchain's last PERF_CONTEXT_USER. */
static void read_packed_stack(struct stacks *stacks, const struct sample *sample, size_t max)
{
	const u64 *ips = sample->callchain;
	size_t start = stacks->nr_recorded;

	while (start && ips[start - 1] != PERF_CONTEXT_USER)
		start--;
	if (!start)
		return;
	while (start + stacks->nr_unwound < stacks->nr_recorded && stacks->nr_unwound < max &&
	       ips[start + stacks->nr_unwound] != PERF_CONTEXT_KERNEL)
		stacks->nr_unwound++;
	memcpy(stacks->unwound, ips + start, stacks->nr_unwound * sizeof(*ips));
	stacks->nr_recorded = start - 1;
}

static int walk_copy(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		     size_t max)
{
	int nr;

	if (!stacks->cfi.unwinder.arch || sample->regs_abi != PERF_SAMPLE_REGS_ABI_64) {
		if (!stacks->warned_of_arch)
			pr_warning("DWARF stacks are unwound only for 64-bit x86 and Arm programs");
		stacks->warned_of_arch = true;
		return 0;
	}
	stacks->nr_walks++;
	if (sample->unwound) {
		stacks->nr_unwound = sample->unwound->nr;
		stacks->cut = sample->unwound->cut;
		memcpy(stacks->unwound, sample->unwound->ips, stacks->nr_unwound * sizeof(u64));
		return 0;
	}
	nr = unwinder__walk(&stacks->cfi.unwinder, mapped_cfi__space(&stacks->cfi, maps), sample,
			    stacks->unwound, max, &stacks->cut);
	stacks->nr_unwound = max(nr, 0);
	return min(nr, 0);
}

static int find_addresses(struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample)
{
	const struct unwind_arch *arch = stacks->cfi.unwinder.arch;
	const size_t max = stack_conf__max_unwound(&stacks->conf);
	int ret = 0;

	stacks->nr_unwound = stacks->link = 0;
	stacks->cut = CUT_NONE;
	if (!stacks->conf.callchains)
		return 0;
	stacks->cut = find_recorded_cut(stacks, sample);
	if (sample->regs_abi == PERF_SAMPLE_REGS_ABI_64 && arch && arch->link)
		stacks->link = unwind_arch__register(arch, sample, arch->link) & arch->code_mask;
	if (sample->event->was_unwound)
		read_packed_stack(stacks, sample, max);
	else if (sample->nr_branches &&
		 (sample->event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK))
		read_lbr_stack(stacks, sample, max);
	else if (sample->regs && sample->stack_size)
		ret = walk_copy(stacks, maps, sample, max);
	/* If --max-stack ends the stack first, do not mark it as truncated. */
	if (stacks->cut &&
	    (stacks->nr_unwound ?: callchain__depth(sample->callchain, stacks->nr_recorded)) >=
		    stacks->conf.max_depth)
		stacks->cut = CUT_NONE;
	return ret;
}

int stacks__unwind(struct stacks *stacks, const struct maps *maps, const struct sample *sample)
{
	int ret = find_addresses(stacks, maps, sample);

	stacks->cuts.of[stacks->cut] += sample->callchain || stacks->nr_unwound;
	if (stacks->conf.callchains && !stacks->nr_unwound && !sample->event->attr.sample_max_stack)
		stacks->cuts.shallow +=
			callchain__is_shallow(sample->callchain, sample->nr_callchain);
	return ret;
}

static struct stack stack_of(struct frame *const *frames, size_t nr)
{
	return (struct stack){ .own = frames[0], .frames = frames + 1, .depth = nr - 1 };
}

int stacks__name(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		 struct stack *stack)
{
	struct frames *frames = &stacks->frames;
	int ret;

	stacks->found.nr = 0;
	ret = add_frame(stacks, frames__find(frames, maps, sample->cpumode, sample->ip, true),
			false);
	if (!ret && stacks->conf.callchains)
		ret = add_callchain(stacks, maps, sample);
	for (size_t i = 0; !ret && i < stacks->nr_unwound; i++)
		ret = add_frame(stacks,
				frames__find(frames, maps, PERF_RECORD_MISC_USER,
					     stacks->unwound[i], false),
				stacks->conf.inlines);
	if (!ret && stacks->cut)
		ret = add_frame(stacks, frames__cut(frames), false);
	if (!ret)
		*stack = stack_of(stacks->found.items, stacks->found.nr);
	return ret;
}

int stacks__resolve_again(struct stacks *stacks, const struct maps *maps,
			  const struct sample *sample, struct stack *stack)
{
	return find_addresses(stacks, maps, sample) ?: stacks__name(stacks, maps, sample, stack);
}

int stacks__resolve(struct stacks *stacks, const struct maps *maps, const struct sample *sample,
		    struct stack *stack)
{
	return stacks__unwind(stacks, maps, sample) ?: stacks__name(stacks, maps, sample, stack);
}
