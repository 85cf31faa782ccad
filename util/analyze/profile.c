// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/profile.h"

/* A return probe fires in the caller. The kernel records the function itself in this field. */
#define PROBED_FIELD "__probe_func"

static int find_probed(struct profile *profile, struct tally_key *key)
{
	const struct tep_format_field *field = profile->probed_fields[key->event->index];
	struct analysis *analysis = profile->analysis;
	struct field_bytes bytes;

	key->probed = NULL;
	if (!field || !payload__field(analysis->sample, field, &bytes))
		return 0;
	key->probed = frames__find(&analysis->stacks.frames, analysis->thread->maps,
				   analysis->sample->cpumode,
				   payload__number(bytes.data, bytes.len, false), false);
	return key->probed ? 0 : -ENOMEM;
}

/* Fills in all but the stack. Returns how many of the values are in use, or -ENOMEM. */
static int fill_key(struct profile *profile, struct tally_key *key)
{
	struct analysis *analysis = profile->analysis;
	struct sort_keys *keys = profile->keys;
	int nr = sort_keys__have(keys, SORT_TRACE) || sort_keys__have(keys, SORT_FIELD) ? keys->nr :
											  0;

	key->event = analysis->sample->event;
	key->comm = analysis->thread->comm;
	key->tid = sort_keys__have(keys, SORT_THREAD) ? analysis->sample->tid : 0;
	key->cpu = sort_keys__have(keys, SORT_CPU) ? analysis->sample->cpu : 0;
	if (find_probed(profile, key))
		return -ENOMEM;
	for (int i = 0; i < nr; i++) {
		key->values[i] = NULL;
		if (keys->keys[i].kind != SORT_TRACE && keys->keys[i].kind != SORT_FIELD)
			continue;
		key->values[i] = sort_keys__value(keys, &keys->keys[i], analysis);
		if (!key->values[i])
			return -ENOMEM;
	}
	return nr;
}

/* For a sample whose fingerprint is new. */
static struct tally *resolve_tally(struct profile *profile, struct tally_key *key, int nr_values)
{
	size_t len = offsetof(struct tally_key, values) + nr_values * sizeof(*key->values);
	struct analysis *analysis = profile->analysis;
	struct stack stack;
	struct tally *tally;
	bool added;

	key->stack = analysis__stack(analysis, &stack) ? NULL : stacks__keep(&analysis->stacks);
	if (!key->stack)
		return NULL;
	tally = hash_map__findnew(&profile->tallies, key, len, sizeof(*tally), &added);
	if (added) {
		tally->key = hash_map__key(tally);
		tally->first_tid = analysis->sample->tid;
	}
	return tally;
}

static struct tally *findnew_tally(struct profile *profile)
{
	struct fingerprint print;
	struct tally_key key;
	struct tally *tally;
	int nr_values = fill_key(profile, &key);

	if (nr_values < 0 || analysis__fingerprint(profile->analysis, &print))
		return NULL;
	/* Left as it is where it can be, since that is what the analysis has looked ahead for. */
	if (key.probed || key.tid || key.cpu)
		fingerprint__add(&print, (uintptr_t)key.probed, (u64)key.tid << 32 | (u32)key.cpu);
	for (int i = 0; i < nr_values; i++)
		fingerprint__add(&print, (uintptr_t)key.values[i], i);
	tally = fingerprint_cache__find(&profile->by_print, print);
	if (tally)
		return tally;
	tally = resolve_tally(profile, &key, nr_values);
	if (tally)
		fingerprint_cache__add(&profile->by_print, print, tally);
	return tally;
}

static int add_sample(struct profile *profile)
{
	const struct analysis *analysis = profile->analysis;
	struct weight weight = { analysis->sample->period, 1 };
	struct tally *tally;

	weight__add(&profile->totals[analysis->sample->event->index], weight);
	if (!filter__keeps_thread(analysis->filter, analysis->thread))
		return 0;
	tally = findnew_tally(profile);
	if (!tally)
		return -ENOMEM;
	weight__add(&tally->weight, weight);
	return 0;
}

int profile__read(struct profile *profile, struct analysis *analysis, struct sort_keys *keys,
		  struct error *err)
{
	const struct data_events *events = &analysis->reader->events;
	int ret;

	profile->analysis = analysis;
	profile->keys = keys;
	analysis->lookahead.cache = &profile->by_print;
	analysis->lookahead.value_size = sizeof(struct weight);
	profile->totals = calloc(events->list.nr, sizeof(*profile->totals));
	profile->probed_fields = calloc(events->list.nr, sizeof(*profile->probed_fields));
	if (!profile->totals || !profile->probed_fields)
		return error__nomem(err);
	vec__for_each(pos, &events->list) {
		struct tep_event *format = (*pos)->format;
		const struct tep_format_field *field =
			format ? tep_find_field(format, PROBED_FIELD) : NULL;

		if (field && field__is_number(field))
			profile->probed_fields[(*pos)->index] = field;
	}
	while ((ret = analysis__next(analysis, err)) > 0) {
		if (add_sample(profile))
			return error__nomem(err);
	}
	return ret;
}

void profile__exit(struct profile *profile)
{
	hash_map__exit(&profile->tallies);
	fingerprint_cache__exit(&profile->by_print);
	free(profile->totals);
	free(profile->probed_fields);
}
