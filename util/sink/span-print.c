// SPDX-License-Identifier: GPL-2.0-only
#include "util/sink/span-print.h"

#include "util/base/put.h"
#include "util/print/bars.h"
#include "util/print/escape.h"

struct span_counts span_counts__since(const struct span_counts *now,
				      const struct span_counts *before)
{
	struct span_counts since = { .started = now->started - before->started,
				     .fast = now->fast - before->fast,
				     .slow = now->slow - before->slow,
				     .unstarted = now->unstarted - before->unstarted };

	for (int slot = 0; slot < SPAN_SLOTS; slot++)
		since.durations[slot] = now->durations[slot] - before->durations[slot];
	return since;
}

/* Counts the spans that are still open, or whose end was not seen. */
static u64 unfinished(const struct span_counts *counts)
{
	return counts->started - min(counts->started, counts->fast + counts->slow);
}

static void add_count(struct buf *out, u64 count, const char *what)
{
	if (count)
		buf__printf(out, ", %" PRIu64 " %s", count, what);
}

void span_print__others(struct buf *out, const struct span_counts *counts)
{
	add_count(out, counts->fast, "faster");
	add_count(out, unfinished(counts), "unfinished");
	add_count(out, counts->unstarted, "without a start");
}

/* Returns the buckets from the first non-empty slot to the last. @room must hold SPAN_SLOTS. */
static buckets_t list_buckets(const struct span_counts *counts, struct bucket *room)
{
	buckets_t buckets = { .items = room };
	size_t nr = 0;

	for (int slot = 0; slot < SPAN_SLOTS; slot++) {
		if (nr || counts->durations[slot])
			room[nr++] = (struct bucket){ slot ? (__int128)1 << slot : 0,
						      ((__int128)2 << slot) - 1,
						      counts->durations[slot] };
		if (counts->durations[slot])
			buckets.nr = nr;
	}
	return buckets;
}

void span_print__bars(struct buf *out, const char *title, const struct span_counts *counts)
{
	struct bucket room[SPAN_SLOTS];
	const buckets_t buckets = list_buckets(counts, room);

	if (!buckets.nr)
		return;
	put__text(out, "\n");
	escape__terminal(out, title);
	put__text(out, ":\n");
	bars__add_amounts(out, "  ", &buckets, UNIT_NS);
}

void span_print__json(struct buf *out, const struct span_counts *counts)
{
	struct bucket room[SPAN_SLOTS];
	const buckets_t buckets = list_buckets(counts, room);

	buf__printf(out,
		    ",\"faster\":%" PRIu64 ",\"unfinished\":%" PRIu64 ",\"unstarted\":%" PRIu64 ",",
		    (u64)counts->fast, unfinished(counts), (u64)counts->unstarted);
	bars__add_json(out, &buckets);
}
