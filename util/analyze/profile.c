// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/profile.h"

/* A return probe fires in the caller. The kernel records the function itself in this field. */
#define PROBED_FIELD "__probe_func"

static int find_probed(struct profile *profile, struct tally_key *key)
{
	const struct tep_format_field *field = profile->probed_fields[key->event->index];
	struct session *session = profile->session;
	struct field_bytes bytes;

	key->probed = NULL;
	if (!field || !payload__field(&session->sample, field, &bytes))
		return 0;
	key->probed = frames__find(&session->stacks.frames, session->thread->maps,
				   session->sample.cpumode,
				   payload__number(bytes.data, bytes.len, false), false);
	return key->probed ? 0 : -ENOMEM;
}

/* Returns how many bytes of @key are in use, or -ENOMEM. */
static ssize_t fill_key(struct profile *profile, struct tally_key *key)
{
	struct session *session = profile->session;
	struct sort_keys *keys = profile->keys;

	key->event = session->sample.event;
	key->comm = session->thread->comm;
	key->tid = sort_keys__have(keys, SORT_THREAD) ? session->sample.tid : 0;
	key->cpu = sort_keys__have(keys, SORT_CPU) ? session->sample.cpu : 0;
	key->stack = session__stack(session);
	if (!key->stack || find_probed(profile, key))
		return -ENOMEM;
	if (!sort_keys__have(keys, SORT_TRACE) && !sort_keys__have(keys, SORT_FIELD))
		return offsetof(struct tally_key, values);
	for (int i = 0; i < keys->nr; i++) {
		key->values[i] = NULL;
		if (keys->keys[i].kind != SORT_TRACE && keys->keys[i].kind != SORT_FIELD)
			continue;
		key->values[i] = sort_keys__value(keys, &keys->keys[i], session);
		if (!key->values[i])
			return -ENOMEM;
	}
	return offsetof(struct tally_key, values) + keys->nr * sizeof(*key->values);
}

static int add_sample(struct profile *profile)
{
	const struct session *session = profile->session;
	struct weight weight = { session->sample.period, 1 };
	struct tally_key key;
	struct tally *tally;
	ssize_t len;
	bool added;

	weight__add(&profile->totals[session->sample.event->index], weight);
	if (!filter__keeps_thread(session->filter, session->thread))
		return 0;
	len = fill_key(profile, &key);
	tally = len < 0 ? NULL :
			  hash_map__findnew(&profile->tallies, &key, len, sizeof(*tally), &added);
	if (!tally)
		return -ENOMEM;
	if (added) {
		tally->key = hash_map__key(tally);
		tally->first_tid = session->sample.tid;
	}
	weight__add(&tally->weight, weight);
	return 0;
}

int profile__read(struct profile *profile, struct session *session, struct sort_keys *keys,
		  struct error *err)
{
	const struct data_events *events = &session->reader->events;
	int ret;

	profile->session = session;
	profile->keys = keys;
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
	while ((ret = session__next(session, err)) > 0) {
		if (add_sample(profile))
			return error__nomem(err);
	}
	return ret;
}

void profile__exit(struct profile *profile)
{
	hash_map__exit(&profile->tallies);
	free(profile->totals);
	free(profile->probed_fields);
}
