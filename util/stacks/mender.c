// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/mender.h"

static const struct map *find_map(const struct mender *mender, u64 ip)
{
	return mender->code.maps ? maps__find(mender->code.maps, ip) : NULL;
}

static const struct cfi_rule *find_rule(const struct code_space *space, u64 ip)
{
	const struct mender *mender = container_of(space, struct mender, space);
	const struct map *map = find_map(mender, ip);

	return map ? code_files__find_rule(&mender->timeline.files, map->code,
					   map__offset(map, ip)) :
		     &cfi_unmapped;
}

struct patching {
	struct mender *mender;
	struct sample *sample;
	const union perf_event *record;
};

/* If @place in the record holds the trampoline's address, restores the return address of @call. */
static void patch(const struct patching *patching, const void *place,
		  const struct probed_call *call)
{
	struct mender *mender = patching->mender;
	const union perf_event *record = patching->record;
	u64 word;

	memcpy(&word, place, sizeof(word));
	if ((word ^ mender->code.trampoline) & mender->unwinder.arch->code_mask)
		return;
	if (!mender->original_stack)
		memcpy(mender->patched, record, record->header.size);
	mender->original_stack = patching->sample->stack ?: (const u8 *)record;
	memcpy((char *)mender->patched + ((const char *)place - (const char *)record),
	       &call->return_address, sizeof(word));
}

/* On x86-64, the return address is right below the CFA. On arm64, it is anywhere in the frame. */
static void patch_calls(const struct patching *patching, const struct probed_calls *calls)
{
	const struct unwind_arch *arch = patching->mender->unwinder.arch;
	const struct sample *sample = patching->sample;
	const void *link = arch->link ? unwind_arch__place(arch, sample, arch->link) : NULL;
	const u64 sp = unwind_arch__register(arch, sample, arch->sp);
	u64 at = 0;

	for (const struct probed_call *call = probed_calls__innermost(calls, sample->time);
	     call && call->time >= patching->mender->calls_known_since;
	     call = probed_calls__outer(calls, call)) {
		const u64 end = call->cfa - sp;

		if (call->cfa < sp)
			continue;
		if (link)
			patch(patching, link, call);
		link = NULL;
		if (!arch->link && end >= sizeof(u64))
			at = end - sizeof(u64);
		for (; at + sizeof(u64) <= min(end, sample->stack_size); at += sizeof(u64))
			patch(patching, sample->stack + at, call);
	}
}

const union perf_event *mender__begin(struct mender *mender, struct sample *sample,
				      const union perf_event *record)
{
	const struct code_epoch *code =
		timeline__code(&mender->timeline, sample->pid, sample->time);
	const struct probed_calls *calls;

	mender->code = code ? *code : (struct code_epoch){};
	mender->space = (struct code_space){ code ? code->maps->version : 0, find_rule };
	mender->original_stack = NULL;
	if (!mender->code.trampoline || sample->regs_abi != PERF_SAMPLE_REGS_ABI_64)
		return record;
	calls = timeline__calls(&mender->timeline, sample->tid);
	if (calls)
		patch_calls(&(struct patching){ mender, sample, record }, calls);
	if (!mender->original_stack)
		return record;
	sample__move(sample, record, mender->patched);
	return (const union perf_event *)mender->patched;
}

/* Stops at the first address outside mapped code, since the kernel's walk records any word. */
static void follow_kernel_walk(const struct mender *mender, const u64 *ips, size_t nr,
			       struct mended_chain *chain)
{
	for (size_t i = 0; i < nr && find_map(mender, ips[i]); i++)
		chain->ips[chain->nr++] = ips[i];
}

void mender__unwind(struct mender *mender, const struct sample *sample, size_t max,
		    struct mended_chain *chain)
{
	const struct unwind_arch *arch = mender->unwinder.arch;
	const size_t mark = callchain__find_user(sample->callchain, sample->nr_callchain);
	const size_t depth = callchain__depth(sample->callchain, mark);
	int nr;

	memcpy(chain->ips, sample->callchain, mark * sizeof(u64));
	chain->nr = mark;
	chain->cut = CUT_NONE;
	if (!sample->regs || depth >= max)
		return;
	/* There is no user stack during an exit, or during an exec until the new program starts. */
	if (!sample->stack_size &&
	    (mark == sample->nr_callchain ||
	     (depth && !find_map(mender, unwind_arch__register(arch, sample, arch->pc)))))
		return;
	chain->ips[chain->nr++] = PERF_CONTEXT_USER;
	if (sample->regs_abi != PERF_SAMPLE_REGS_ABI_64) {
		if (mark < sample->nr_callchain)
			follow_kernel_walk(mender, sample->callchain + mark + 1,
					   min(sample->nr_callchain - mark - 1, max - depth),
					   chain);
		chain->cut = CUT_32_BIT;
		return;
	}
	nr = unwinder__walk(&mender->unwinder, &mender->space, sample, chain->ips + chain->nr,
			    max - depth, &chain->cut);
	mender->timeline.failed |= nr < 0;
	chain->nr += max(nr, 0);
}

/* Returns whether the kernel added the word at the stack pointer as the probed address's caller. */
static bool kernel_added_word(const struct mender *mender, const struct sample *sample,
			      const u64 *user, size_t nr)
{
	const struct map *map = find_map(mender, user[0]);
	u64 word;

	if (!mender->kernel_adds_caller || nr < 2 || !map || sample->stack_size < sizeof(word))
		return false;
	memcpy(&word, mender->original_stack ?: sample->stack, sizeof(word));
	return (word == user[1] || word == mender->code.trampoline) &&
	       code_file__looks_like_entry(map->code, map__offset(map, user[0]));
}

/*
 * Replaces trampolines among the @nr @callers that the kernel found by frame pointers. Repeating
 * the walk on the stack copy finds the slot of each caller.
 */
static void restore_callers(const struct mender *mender, const struct sample *sample, u64 *callers,
			    size_t nr)
{
	const struct unwind_arch *arch = mender->unwinder.arch;
	struct cfi_state patched, original;
	u64 frame, before, after;

	unwind_arch__load(arch, sample, &patched);
	original = patched;
	original.stack = mender->original_stack;
	frame = patched.regs[arch->fp];
	for (size_t i = 0; i < nr && cfi_state__read(&patched, frame + sizeof(u64), &after) &&
			   cfi_state__read(&original, frame + sizeof(u64), &before) &&
			   cfi_state__read(&patched, frame, &frame);
	     i++) {
		if (after != before)
			callers[i] = after;
	}
}

/* Whether x86-64 code with @rule has pushed anything, as it must before it makes a call. */
static bool has_frame(const struct unwind_arch *arch, const struct cfi_rule *rule)
{
	return rule && rule->kind == CFI_FOUND &&
	       (rule->cfa.expr.nr || rule->cfa.reg != arch->sp || rule->cfa.offset != sizeof(u64));
}

/*
 * A call that never returns can be its function's last instruction. Its return address @ip is then
 * in padding or in the next function, so give the last byte of the call instead.
 */
static u64 within_caller(struct mender *mender, u64 ip)
{
	struct unwinder *unwinder = &mender->unwinder;
	const struct cfi_rule *rule = unwinder__rule(unwinder, &mender->space, ip);

	if (has_frame(unwinder->arch, rule) || rule == &cfi_uprobes_page)
		return ip;
	return ip - has_frame(unwinder->arch, unwinder__rule(unwinder, &mender->space, ip - 1));
}

/* @user has the @nr user frames of a callchain, and room for one more. Returns their new number. */
static size_t mend_by_copy(struct mender *mender, const struct sample *sample, bool at_uprobe,
			   u64 *user, size_t nr)
{
	const bool may_skip = at_uprobe && !mender->unwinder.arch->link;
	const bool added = may_skip && kernel_added_word(mender, sample, user, nr);
	u64 caller =
		may_skip ? unwinder__skipped_caller(&mender->unwinder, &mender->space, sample) : 0;

	if (mender->original_stack)
		restore_callers(mender, sample, user + 1 + added, nr - 1 - added);
	/*
	 * If the stack copy or the CFI gives no caller, keep the kernel's guess if it is in code.
	 */
	if (added && (!caller || caller == mender->code.trampoline) && find_map(mender, user[1]))
		caller = user[1];
	memmove(user + 1 + !!caller, user + 1 + added, (nr - 1 - added) * sizeof(*user));
	if (caller)
		user[1] = within_caller(mender, caller);
	return nr + !!caller - added;
}

void mender__mend(struct mender *mender, const struct sample *sample, bool at_uprobe,
		  struct mended_chain *chain)
{
	const size_t start = callchain__find_user(chain->ips, chain->nr) + 1;

	if (start < chain->nr && sample->stack && sample->regs_abi == PERF_SAMPLE_REGS_ABI_64)
		chain->nr = start + mend_by_copy(mender, sample, at_uprobe, chain->ips + start,
						 chain->nr - start);
	for (size_t i = start + 1; mender->code.trampoline && i < chain->nr; i++) {
		if (chain->ips[i] == mender->code.trampoline) {
			chain->nr = i;
			chain->cut = CUT_RETURN_PROBE;
		}
	}
}
