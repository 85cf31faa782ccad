// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/lookahead.h"

/* How far ahead a record is asked for, then its slot in the cache, and then the value there. */
#define RECORD_DISTANCE 20
#define RECORD_LINES	3
#define SLOT_DISTANCE	8
#define VALUE_DISTANCE	4
#define CACHE_LINE	64

static bool parse(const struct lookahead *ahead, struct parsed_sample *parsed,
		  const struct timed_record *record)
{
	struct sample *sample = &parsed->sample;

	if (!record->event || !sample__parse(sample, record->event, record->record.data))
		return false;
	parsed->addresses = (struct fingerprint){};
	fingerprint__add(&parsed->addresses, sample->ip, sample->cpumode);
	if (ahead->callchains)
		fingerprint__add_words(&parsed->addresses, sample->callchain, sample->nr_callchain);
	return true;
}

static void start_on(struct lookahead *ahead, size_t at)
{
	const struct timed_record *record = &ahead->feed->batch.records.items[at];
	struct parsed_sample *parsed = &ahead->slots[at % LOOKAHEAD_SLOTS];
	const struct thread *thread;

	if (record->record.data->header.type != PERF_RECORD_SAMPLE || !parse(ahead, parsed, record))
		return;
	parsed->record = record;
	/* Records in between may yet change the thread, and then the guess is merely wasted. */
	thread = machine__find_thread(ahead->machine, parsed->sample.tid);
	if (!thread || !thread->maps)
		return;
	parsed->guess =
		fingerprint__in_context(parsed->addresses, ahead->machine, thread, record->event);
	__builtin_prefetch(&ahead->cache->slots[parsed->guess.low & ahead->cache->mask]);
}

static void fetch_value(const struct lookahead *ahead, const struct parsed_sample *parsed)
{
	const char *value = fingerprint_cache__find(ahead->cache, parsed->guess);

	for (size_t at = 0; value && at < ahead->value_size; at += CACHE_LINE)
		__builtin_prefetch(value + at);
}

struct parsed_sample *lookahead__take(struct lookahead *ahead, const struct timed_record *record)
{
	const struct feed *feed = ahead->feed;
	size_t at = feed->next - 1;
	struct parsed_sample *parsed = &ahead->slots[at % LOOKAHEAD_SLOTS];

	if (at + RECORD_DISTANCE < feed->batch.records.nr) {
		const char *data = (const char *)record[RECORD_DISTANCE].record.data;

		for (int line = 0; line < RECORD_LINES; line++)
			__builtin_prefetch(data + line * CACHE_LINE);
	}
	if (at + SLOT_DISTANCE < feed->batch.records.nr && ahead->cache && ahead->cache->slots) {
		start_on(ahead, at + SLOT_DISTANCE);
		fetch_value(ahead, &ahead->slots[(at + VALUE_DISTANCE) % LOOKAHEAD_SLOTS]);
	}
	if (parsed->record != record)
		return parse(ahead, &ahead->unqueued, record) ? &ahead->unqueued : NULL;
	parsed->record = NULL;
	return parsed;
}
