// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/profile.h"

/* Fills in all of @key except the stack. */
static int fill_key(struct profile *profile, struct tally_key *key)
{
	struct analysis *analysis = profile->analysis;
	struct sort_keys *keys = profile->keys;

	key->event = analysis->sample.event;
	key->comm = analysis->thread->comm;
	key->tid = sort_keys__have(keys, SORT_THREAD) ? analysis->sample.tid : 0;
	key->cpu = sort_keys__have(keys, SORT_CPU) ? analysis->sample.cpu : 0;
	if (analysis__find_probed(analysis, &key->probed))
		return -ENOMEM;
	for (int i = 0; i < profile->nr_values; i++) {
		key->values[i] = NULL;
		if (keys->keys[i].kind != SORT_TRACE && keys->keys[i].kind != SORT_FIELD)
			continue;
		key->values[i] = sort_keys__value(keys, &keys->keys[i], analysis);
		if (!key->values[i])
			return -ENOMEM;
	}
	return 0;
}

/* Mixes all of @key except its frames into @print. */
static inline void print_key(const struct profile *profile, const struct tally_key *key,
			     struct fingerprint *print)
{
	fingerprint__add(print, (uintptr_t)key->comm, (u64)key->tid << 32 | (u32)key->cpu);
	for (int i = 0; i < profile->nr_values; i++)
		fingerprint__add(print, (uintptr_t)key->values[i], i);
}

static void print_frame(const struct profile *profile, const struct frame *frame,
			struct fingerprint *print)
{
	const struct function *function = frame->function;

	if (profile->by_address)
		fingerprint__add(print, (uintptr_t)frame, 0);
	else if (function->name)
		fingerprint__add(print, (uintptr_t)function, 0);
	else
		fingerprint__add(print,
				 function->dso ? (uintptr_t)function->dso : (u8)function->level,
				 function->start);
}

static struct frame *keep_frame(const struct profile *profile, struct frame *frame)
{
	return profile->by_address ? frame : frames__keep(&profile->analysis->stacks.frames, frame);
}

/* Returns a copy of @key that lasts as long as @profile, or NULL when out of memory. */
static const struct tally_key *keep_key(struct profile *profile, const struct tally_key *key)
{
	const size_t size =
		offsetof(struct tally_key, values) + profile->nr_values * sizeof(*key->values);
	const u32 depth = key->stack->depth;
	struct tally_key *kept = arena__alloc(&profile->arena, size);
	struct stack *stack = arena__alloc(&profile->arena, sizeof(*stack));
	struct frame **frames = arena__alloc(&profile->arena, depth * sizeof(*frames));

	if (!kept || !stack || !frames)
		return NULL;
	for (u32 i = 0; i < depth; i++) {
		frames[i] = keep_frame(profile, key->stack->frames[i]);
		if (!frames[i])
			return NULL;
	}
	*stack = (struct stack){ keep_frame(profile, key->stack->own), frames, depth };
	memcpy(kept, key, size);
	kept->stack = stack;
	if (key->probed && !(kept->probed = keep_frame(profile, key->probed)))
		return NULL;
	return stack->own ? kept : NULL;
}

/* Resolves the current sample's stack, and returns its tally. @rest is its key without a stack. */
static struct tally *findnew_tally(struct profile *profile, const struct tally_key *rest)
{
	struct analysis *analysis = profile->analysis;
	struct fingerprint print = {};
	struct tally_key key = *rest;
	struct stack stack;
	struct tally *tally;
	bool added;

	if (stacks__name(&analysis->stacks, analysis->thread->maps, &analysis->sample, &stack))
		return NULL;
	key.stack = &stack;
	fingerprint__add(&print, key.event->index, stack.depth);
	print_key(profile, &key, &print);
	print_frame(profile, stack.own, &print);
	for (u32 i = 0; i < stack.depth; i++)
		print_frame(profile, stack.frames[i], &print);
	if (key.probed)
		print_frame(profile, key.probed, &print);
	tally = hash_map__findnew(&profile->tallies, &print, sizeof(print), sizeof(*tally), &added);
	if (added) {
		tally->key = keep_key(profile, &key);
		tally->first_tid = analysis->sample.tid;
	}
	return tally && tally->key ? tally : NULL;
}

static int add_sample(struct profile *profile)
{
	struct analysis *analysis = profile->analysis;
	const struct sample *sample = &analysis->sample;
	const struct weight weight = { sample->period, 1 };
	struct cached_stack *cached;
	struct fingerprint print;
	struct tally_key key;
	struct tally *tally;
	u64 value = 0;

	if (profile->measured && !quantity__read(profile->measured, sample, &value))
		return 0;
	weight__add(&profile->totals[sample->event->index], weight);
	if (!analysis__keeps(analysis))
		return 0;
	if (fill_key(profile, &key) ||
	    stacks__unwind(&analysis->stacks, analysis->thread->maps, sample))
		return -ENOMEM;
	print = analysis__fingerprint(analysis, key.probed);
	print_key(profile, &key, &print);
	cached = stack_cache__findnew(&profile->recent, print);
	if (!cached)
		return -ENOMEM;
	tally = cached->pointer = cached->pointer ?: findnew_tally(profile, &key);
	if (!tally)
		return -ENOMEM;
	weight__add(&tally->weight, weight);
	return profile->measured ? vec__append(&tally->values, value) : 0;
}

int profile__read(struct profile *profile, struct analysis *analysis, struct sort_keys *keys,
		  struct error *err)
{
	const struct data_events *events = &analysis->reader->events;
	int ret;

	profile->analysis = analysis;
	profile->keys = keys;
	if (sort_keys__have(keys, SORT_TRACE) || sort_keys__have(keys, SORT_FIELD))
		profile->nr_values = keys->nr;
	profile->totals = calloc(events->list.nr, sizeof(*profile->totals));
	if (!profile->totals)
		return error__nomem(err);
	profile->by_address |= sort_keys__have(keys, SORT_SRCLINE);
	if (!profile->by_address)
		stacks__prefer_short_lived(&analysis->stacks, events);
	while ((ret = analysis__next(analysis, err)) > 0) {
		if (add_sample(profile))
			return error__nomem(err);
		frames__trim(&analysis->stacks.frames);
	}
	stack_cache__exit(&profile->recent);
	hash_map__for_each(struct tally, tally, &profile->tallies)
		missing_names__add(&analysis->missing, tally->key->stack, tally->weight.count);
	return ret;
}

void profile__exit(struct profile *profile)
{
	hash_map__for_each(struct tally, tally, &profile->tallies)
		vec__exit(&tally->values);
	hash_map__exit(&profile->tallies);
	stack_cache__exit(&profile->recent);
	arena__exit(&profile->arena);
	free(profile->totals);
}
