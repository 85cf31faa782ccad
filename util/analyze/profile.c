// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/profile.h"

/* The weight cache is judged on this many samples. It passes if it knows half of them. */
#define TRIAL_SAMPLES 4096
#define LONGEST_REST  (64 * TRIAL_SAMPLES)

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

/* Returns a lasting copy of @key, with the stack @from, or NULL when out of memory. */
static const struct tally_key *keep_key(struct profile *profile, const struct tally_key *key,
					const struct stack *from)
{
	const size_t size =
		offsetof(struct tally_key, values) + profile->nr_values * sizeof(*key->values);
	const u32 depth = from->depth;
	struct tally_key *kept = arena__alloc(&profile->arena, size);
	struct stack *stack = arena__alloc(&profile->arena, sizeof(*stack));
	struct frame **frames = arena__alloc(&profile->arena, depth * sizeof(*frames));

	if (!kept || !stack || !frames)
		return NULL;
	for (u32 i = 0; i < depth; i++) {
		frames[i] = keep_frame(profile, from->frames[i]);
		if (!frames[i])
			return NULL;
	}
	*stack = (struct stack){ keep_frame(profile, from->own), frames, depth };
	memcpy(kept, key, size);
	kept->stack = stack;
	if (key->probed && !(kept->probed = keep_frame(profile, key->probed)))
		return NULL;
	return stack->own ? kept : NULL;
}

static const struct stack_starts *keep_starts(struct profile *profile, const struct tally_key *key,
					      const struct stack *stack)
{
	struct stack_starts *starts =
		arena__alloc(&profile->arena, sizeof(*starts) + stack->depth * sizeof(u64));

	if (!starts)
		return NULL;
	starts->own = stack->own->function->start;
	starts->probed = key->probed ? key->probed->function->start : 0;
	for (u32 i = 0; i < stack->depth; i++)
		starts->frames[i] = stack->frames[i]->function->start;
	return starts;
}

/* Returns the fingerprint of @key with the resolved @stack, which identifies a tally. */
static struct fingerprint print_tally(const struct profile *profile, const struct tally_key *key,
				      const struct stack *stack)
{
	struct fingerprint print = {};

	fingerprint__add(&print, key->event->index, stack->depth);
	print_key(profile, key, &print);
	print_frame(profile, stack->own, &print);
	for (u32 i = 0; i < stack->depth; i++)
		print_frame(profile, stack->frames[i], &print);
	if (key->probed)
		print_frame(profile, key->probed, &print);
	return print;
}

/* Resolves the stack of @waiting, and returns its tally or NULL. */
static struct tally *resolve_tally(struct profile *profile, struct waiting_sample *waiting)
{
	struct fingerprint print;
	struct stack stack;
	struct tally *tally;
	bool added;

	if (stacks__resolve_again(&profile->analysis->stacks, waiting->maps, &waiting->sample,
				  &stack))
		return NULL;
	print = print_tally(profile, &waiting->key, &stack);
	tally = hash_map__findnew(&profile->tallies, &print, sizeof(print), sizeof(*tally), &added);
	if (added) {
		tally->key = keep_key(profile, &waiting->key, &stack);
		tally->starts = keep_starts(profile, &waiting->key, &stack);
		tally->first_tid = waiting->sample.tid;
	}
	return tally && tally->key && tally->starts ? tally : NULL;
}

static int count_in_cache(struct profile *profile, struct waiting_sample *waiting,
			  struct weight weight)
{
	struct tally *tally;

	if (weight_cache__add(&profile->by_print, waiting->print, weight))
		return 0;
	profile->trial.misses++;
	tally = resolve_tally(profile, waiting);
	return tally ? weight_cache__start(&profile->by_print, waiting->print, weight,
					   &tally->weight) :
		       -ENOMEM;
}

static int count_in_tally(struct profile *profile, struct waiting_sample *waiting,
			  struct weight weight)
{
	struct tally *tally =
		hash_map__find(&profile->tallies, &waiting->print, sizeof(waiting->print)) ?:
			resolve_tally(profile, waiting);

	if (!tally)
		return -ENOMEM;
	weight__add(&tally->weight, weight);
	return 0;
}

static struct waiting_sample *waiting_at(struct profile *profile, size_t index)
{
	return &profile->waiting[index % PROFILE_WAITING];
}

static int count_oldest(struct profile *profile)
{
	struct waiting_sample *waiting = waiting_at(profile, profile->nr_counted++);
	const struct weight weight = { waiting->sample.period, 1 };
	const int ret = profile->trial.rests ? count_in_tally(profile, waiting, weight) :
					       count_in_cache(profile, waiting, weight);

	maps__put(waiting->maps);
	return ret;
}

static int count_all_waiting(void *arg)
{
	struct profile *profile = arg;
	int ret = 0;

	while (profile->nr_counted < profile->nr_read)
		ret = count_oldest(profile) ?: ret;
	return ret;
}

/* Bypasses the queue, since the tally needs every single value. */
static int measure_sample(struct profile *profile)
{
	struct analysis *analysis = profile->analysis;
	struct waiting_sample now = { .sample = analysis->sample, .maps = analysis->thread->maps };
	const struct weight weight = { now.sample.period, 1 };
	struct tally *tally;
	u64 value;

	if (!quantity__read(profile->measured, &now.sample, &value))
		return 0;
	weight__add(&profile->totals[now.sample.event->index], weight);
	if (!analysis__keeps(analysis))
		return 0;
	tally = fill_key(profile, &now.key) ? NULL : resolve_tally(profile, &now);
	if (!tally)
		return -ENOMEM;
	weight__add(&tally->weight, weight);
	return vec__append(&tally->values, value);
}

/* After each trial that the weight cache fails, it rests for twice as many samples as before. */
static int end_phase(struct profile *profile)
{
	struct cache_trial *trial = &profile->trial;
	const int ret = count_all_waiting(profile);

	if (trial->misses > TRIAL_SAMPLES / 2)
		trial->rest = min(2 * (trial->rest ?: TRIAL_SAMPLES), LONGEST_REST);
	else if (!trial->rests)
		trial->rest = 0;
	trial->rests = !trial->rests && trial->rest;
	trial->end = profile->nr_read + (trial->rests ? trial->rest : TRIAL_SAMPLES);
	trial->misses = 0;
	return ret;
}

/* Sets @waiting->print for the current sample, and prefetches what it will be looked up in. */
static int fill_print(struct profile *profile, struct waiting_sample *waiting)
{
	const struct fingerprint *halfway =
		&waiting_at(profile, profile->nr_read + PROFILE_WAITING / 2)->print;
	struct analysis *analysis = profile->analysis;
	struct stack stack;

	if (!profile->trial.rests) {
		waiting->print = analysis__fingerprint(analysis, waiting->key.probed);
		print_key(profile, &waiting->key, &waiting->print);
		weight_cache__prefetch(&profile->by_print, waiting->print);
		return 0;
	}
	if (stacks__name(&analysis->stacks, analysis->thread->maps, &analysis->sample, &stack))
		return -ENOMEM;
	waiting->print = print_tally(profile, &waiting->key, &stack);
	hash_map__prefetch_slot(&profile->tallies, &waiting->print, sizeof(waiting->print));
	hash_map__prefetch_value(&profile->tallies, halfway, sizeof(*halfway));
	return 0;
}

static int add_sample(struct profile *profile)
{
	struct waiting_sample *waiting = waiting_at(profile, profile->nr_read);
	struct analysis *analysis = profile->analysis;
	const struct sample *sample = &analysis->sample;

	weight__add(&profile->totals[sample->event->index], (struct weight){ sample->period, 1 });
	if (!analysis__keeps(analysis))
		return 0;
	if (fill_key(profile, &waiting->key) ||
	    stacks__unwind(&analysis->stacks, analysis->thread->maps, sample) ||
	    fill_print(profile, waiting))
		return -ENOMEM;
	waiting->sample = *sample;
	waiting->maps = maps__get(analysis->thread->maps);
	if (++profile->nr_read == profile->trial.end)
		return end_phase(profile);
	/* A waiting sample's key can point to a short-lived frame. */
	if (frames__need_trim(&analysis->stacks.frames))
		return count_all_waiting(profile);
	return profile->nr_read - profile->nr_counted == PROFILE_WAITING ? count_oldest(profile) :
									   0;
}

int profile__read(struct profile *profile, struct analysis *analysis, struct sort_keys *keys,
		  struct error *err)
{
	const struct data_events *events = &analysis->reader->events;
	int ret;

	profile->analysis = analysis;
	profile->keys = keys;
	profile->trial.end = TRIAL_SAMPLES;
	if (sort_keys__have(keys, SORT_TRACE) || sort_keys__have(keys, SORT_FIELD))
		profile->nr_values = keys->nr;
	profile->totals = calloc(events->list.nr, sizeof(*profile->totals));
	if (!profile->totals)
		return error__nomem(err);
	profile->by_address |= sort_keys__have(keys, SORT_SRCLINE);
	if (!profile->by_address)
		stacks__prefer_short_lived(&analysis->stacks, events);
	analysis->settle = count_all_waiting;
	analysis->settle_arg = profile;
	while ((ret = analysis__next(analysis, err)) > 0) {
		if (profile->measured ? measure_sample(profile) : add_sample(profile)) {
			ret = error__nomem(err);
			break;
		}
		if (profile->nr_counted == profile->nr_read)
			frames__trim(&analysis->stacks.frames);
	}
	if (count_all_waiting(profile) && !ret)
		ret = error__nomem(err);
	weight_cache__flush(&profile->by_print);
	if (ret)
		return ret;
	hash_map__for_each(struct tally, tally, &profile->tallies)
		missing_names__add(&analysis->missing, tally->key->stack, tally->weight.count);
	return 0;
}

void profile__exit(struct profile *profile)
{
	hash_map__for_each(struct tally, tally, &profile->tallies)
		vec__exit(&tally->values);
	hash_map__exit(&profile->tallies);
	arena__exit(&profile->arena);
	free(profile->totals);
}
