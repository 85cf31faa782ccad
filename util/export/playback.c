// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/playback.h"

#include "util/base/put.h"
#include "util/base/text.h"

/* perf record --off-cpu gives its totals fake timestamps, from this value up. */
#define TIME_OF_SUMS (~0ULL << 32)

#define RECENT_CALLS 65536

/* A cache entry. A recently seen stack needs no symbol resolution and no call tree lookup. */
struct recent_call {
	struct fingerprint print;
	u32 call;
	bool used;
	bool lacks_names; /* see missing_names__concern() */
};

/* Returns the entry for @print, which is unused if the stack is not in the cache. */
static struct recent_call *find_recent(struct playback *playback, struct fingerprint print)
{
	struct recent_call *pair = &playback->calls_by_print[print.low % RECENT_CALLS & ~1UL];

	for (struct recent_call *recent = pair; recent < pair + 2; recent++) {
		if (recent->print.low == print.low && recent->print.high == print.high)
			return recent;
	}
	pair[1] = pair[0];
	*pair = (struct recent_call){ .print = print };
	return pair;
}

/* Returns the call for the current sample's stack, or NO_CALL when out of memory. */
static u32 findnew_call(struct playback *playback)
{
	struct analysis *analysis = playback->analysis;
	struct stack stack;
	struct tally_key key = { .stack = &stack };
	struct recent_call *recent;

	if (analysis__find_probed(analysis, &key.probed) ||
	    stacks__unwind(&analysis->stacks, analysis->thread->maps, &analysis->sample))
		return NO_CALL;
	recent = find_recent(playback, analysis__fingerprint(analysis, key.probed));
	if (recent->used && !recent->lacks_names) {
		analysis->missing.samples++;
		return recent->call;
	}
	if (stacks__name(&analysis->stacks, analysis->thread->maps, &analysis->sample, &stack))
		return NO_CALL;
	missing_names__add(&analysis->missing, &stack, 1);
	if (!recent->used) {
		recent->call = call_tree__findnew(&playback->tree, &key);
		recent->lacks_names = missing_names__concern(&stack);
		recent->used = true;
	}
	return recent->call;
}

static int start(struct playback *playback)
{
	struct analysis *analysis = playback->analysis;

	stacks__prefer_short_lived(&analysis->stacks, &analysis->reader->events);
	playback->calls_by_print = calloc(RECENT_CALLS, sizeof(struct recent_call));
	return playback->calls_by_print ? 0 : -ENOMEM;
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

	if (!playback->calls_by_print && start(playback))
		return error__nomem(err);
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
	free(playback->calls_by_print);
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
