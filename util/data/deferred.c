// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/deferred.h"

#include "util/data/cursor.h"

struct deferring_thread {
	held_samples waiting; /* samples that wait for the same cookie */
	/* The last user callchain is kept, since more samples of that kernel entry can follow. */
	u64 cookie;
	VEC(u64) ips;
};

struct held_sample {
	struct sample sample;
	const struct deferring_thread *thread;
	u64 offset;
	u64 record[];
};

static u64 cookie_of(const struct sample *sample)
{
	return sample->callchain[sample->nr_callchain - 1];
}

static struct deferring_thread *findnew_thread(struct deferred *deferred, s32 tid)
{
	return hash_map__findnew(&deferred->threads, &tid, sizeof(tid),
				 sizeof(struct deferring_thread), NULL);
}

static int release(struct deferred *deferred, struct deferring_thread *thread)
{
	if (!deferred__has_ready(deferred))
		deferred->ready.nr = deferred->next = 0;
	if (vec__reserve(&deferred->ready, thread->waiting.nr))
		return -ENOMEM;
	vec__for_each(held, &thread->waiting)
		deferred->ready.items[deferred->ready.nr++] = *held;
	thread->waiting.nr = 0;
	return 0;
}

int deferred__hold(struct deferred *deferred, const struct sample *sample,
		   const union perf_event *record, u64 offset)
{
	struct deferring_thread *thread = findnew_thread(deferred, sample->tid);
	struct held_sample *held;

	if (!thread)
		return -ENOMEM;
	/*
	 * A new cookie means that the thread has been in user space since. The user callchain of
	 * the waiting samples was therefore lost.
	 */
	if (thread->waiting.nr &&
	    cookie_of(&thread->waiting.items[0]->sample) != cookie_of(sample) &&
	    release(deferred, thread))
		return -ENOMEM;
	held = malloc(sizeof(*held) + record->header.size);
	if (!held || vec__append(&thread->waiting, held)) {
		free(held);
		return -ENOMEM;
	}
	*held = (struct held_sample){ .sample = *sample, .thread = thread, .offset = offset };
	sample__move(&held->sample, record, memcpy(held->record, record, record->header.size));
	return thread->cookie == cookie_of(sample) ? release(deferred, thread) : 0;
}

int deferred__add_callchain(struct deferred *deferred, const struct data_event *event,
			    const union perf_event *record)
{
	struct cursor cur =
		cursor__new(&record->header + 1, record->header.size - sizeof(record->header));
	u64 cookie = cursor__u64(&cur), nr = cursor__u64(&cur);
	const u64 *ips = cursor__array(&cur, nr, sizeof(u64));
	struct deferring_thread *thread;

	if (!ips)
		return -EBADMSG;
	thread = findnew_thread(deferred, record_word__read(event->tid_word, record) >> 32);
	if (!thread)
		return -ENOMEM;
	thread->ips.nr = 0;
	if (vec__reserve(&thread->ips, nr))
		return -ENOMEM;
	for (u64 i = 0; i < nr; i++)
		thread->ips.items[thread->ips.nr++] = ips[i];
	thread->cookie = cookie;
	return release(deferred, thread);
}

int deferred__release_all(struct deferred *deferred)
{
	hash_map__for_each(struct deferring_thread, thread, &deferred->threads) {
		if (release(deferred, thread))
			return -ENOMEM;
	}
	return 0;
}

int deferred__next(struct deferred *deferred, struct sample *sample, u64 *offset)
{
	const struct deferring_thread *thread;
	bool found;
	u64 *at;

	free(deferred->given);
	deferred->given = deferred->ready.items[deferred->next++];
	thread = deferred->given->thread;
	*offset = deferred->given->offset;
	*sample = deferred->given->sample;
	found = thread->cookie == cookie_of(sample);
	sample->deferred = false;
	sample->nr_callchain -= 2; /* CONTEXT_USER_DEFERRED and the cookie */
	if (!found) {
		deferred->nr_missing++;
		return 0;
	}
	if (vec__reserve(&deferred->joined, sample->nr_callchain + 1 + thread->ips.nr))
		return -ENOMEM;
	at = mempcpy(deferred->joined.items, sample->callchain, sample->nr_callchain * sizeof(u64));
	*at++ = PERF_CONTEXT_USER;
	vec__for_each(ip, &thread->ips)
		*at++ = *ip;
	sample->callchain = deferred->joined.items;
	sample->nr_callchain = at - deferred->joined.items;
	return 0;
}

void deferred__exit(struct deferred *deferred)
{
	hash_map__for_each(struct deferring_thread, thread, &deferred->threads) {
		vec__for_each(held, &thread->waiting)
			free(*held);
		vec__exit(&thread->waiting);
		vec__exit(&thread->ips);
	}
	while (deferred__has_ready(deferred))
		free(deferred->ready.items[deferred->next++]);
	free(deferred->given);
	vec__exit(&deferred->ready);
	vec__exit(&deferred->joined);
	hash_map__exit(&deferred->threads);
}
