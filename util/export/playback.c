// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/playback.h"

#include "util/base/put.h"
#include "util/base/text.h"

/* perf record --off-cpu gives its totals fake timestamps, from this value up. */
#define TIME_OF_SUMS (~0ULL << 32)

/* In the stack cache, a value is a call's index, with these flags. */
#define CACHED	    (1ULL << 32)
#define LACKS_NAMES (1ULL << 33) /* see missing_names__concern() */

/* Returns the call for the current sample's stack, or NO_CALL when out of memory. */
static u32 findnew_call(struct playback *playback)
{
	struct analysis *analysis = playback->analysis;
	struct stack stack;
	struct tally_key key = { .stack = &stack };
	struct cached_stack *cached;
	u32 call;

	if (analysis__find_probed(analysis, &key.probed) ||
	    stacks__unwind(&analysis->stacks, analysis->thread->maps, &analysis->sample))
		return NO_CALL;
	cached =
		stack_cache__findnew(&playback->calls, analysis__fingerprint(analysis, key.probed));
	if (!cached)
		return NO_CALL;
	if (cached->number && !(cached->number & LACKS_NAMES)) {
		analysis->missing.samples++;
		return (u32)cached->number;
	}
	if (stacks__name(&analysis->stacks, analysis->thread->maps, &analysis->sample, &stack))
		return NO_CALL;
	missing_names__add(&analysis->missing, &stack, 1);
	call = cached->number ? (u32)cached->number : call_tree__findnew(&playback->tree, &key);
	cached->number = call | CACHED | (missing_names__concern(&stack) ? LACKS_NAMES : 0);
	return call;
}

static struct playback_thread *findnew_thread(struct playback *playback)
{
	const struct sample *sample = &playback->analysis->sample;
	struct playback_thread *thread = playback->recent;
	const s32 key[] = { sample->pid, sample->tid };

	if (!thread || thread->pid != sample->pid || thread->tid != sample->tid)
		thread = hash_map__findnew(&playback->threads, key, sizeof(key), sizeof(*thread),
					   NULL);
	if (thread)
		*thread = (struct playback_thread){ sample->pid, sample->tid,
						    playback->analysis->thread->comm };
	return playback->recent = thread;
}

static const struct callee *innermost_real_function(const struct call_tree *tree, u32 call)
{
	while (call_tree__callee(tree, call)->inlined && call_tree__caller(tree, call) != NO_CALL)
		call = call_tree__caller(tree, call);
	return call_tree__callee(tree, call);
}

int playback__next(struct playback *playback, struct moment *moment, struct error *err)
{
	struct analysis *analysis = playback->analysis;
	const struct sample *sample = &analysis->sample;
	const bool is_first = !playback->threads.nr;
	u32 call;
	int ret;

	if (is_first)
		stacks__prefer_short_lived(&analysis->stacks, &analysis->reader->events);
	do {
		frames__trim(&analysis->stacks.frames);
		ret = analysis__next(analysis, err);
	} while (ret > 0 && !analysis__keeps(analysis));
	if (ret <= 0)
		return ret;
	call = findnew_call(playback);
	if (call == NO_CALL || !findnew_thread(playback))
		return error__nomem(err);
	*moment =
		(struct moment){ call, playback->recent, .is_timed = sample->time < TIME_OF_SUMS };
	moment->time = moment->is_timed ? sample->time : playback->last;
	moment->is_span = moment->is_timed &&
			  weights__duration(&analysis->weights, sample, &moment->duration);
	if (moment->is_span && text__after(sample->event->name, "perf_bpf_probe:"))
		moment->function = innermost_real_function(&playback->tree, moment->call);
	moment->duration = min(moment->duration, moment->time);
	if (is_first || moment->time - moment->duration < playback->first)
		playback->first = moment->time - moment->duration;
	playback->last = max(playback->last, moment->time);
	return 1;
}

const char *playback__process_name(const struct playback *playback,
				   const struct playback_thread *thread)
{
	const s32 key[] = { thread->pid, thread->pid };
	const struct playback_thread *sampled =
		hash_map__find(&playback->threads, key, sizeof(key));
	const struct thread *known =
		machine__find_thread(&playback->analysis->machine, thread->pid);

	return sampled ? sampled->comm : known && known->named ? known->comm : thread->comm;
}

void playback__exit(struct playback *playback)
{
	call_tree__exit(&playback->tree);
	hash_map__exit(&playback->threads);
	stack_cache__exit(&playback->calls);
}

void json__add_scaled(struct buf *out, u64 value, int places)
{
	const u64 unit = places == 6 ? 1000000 : places == 3 ? 1000 : 1;
	u64 fraction = value % unit;

	put__unsigned(out, value / unit, 0, ' ');
	if (fraction) {
		for (; fraction % 10 == 0; places--)
			fraction /= 10;
		put__text(out, ".");
		put__unsigned(out, fraction, places, '0');
	}
	put__text(out, ",");
}
