// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/bars.h"

#include "util/base/put.h"

#define BAR_WIDTH 40

void bucket__add_bound(struct buf *out, __int128 bound)
{
	const u64 part = 10000000000000000000ULL;
	unsigned __int128 size = bound < 0 ? -bound : bound;

	buf__printf(out, "%s", bound < 0 ? "-" : "");
	if (size >= part)
		buf__printf(out, "%" PRIu64 "%019" PRIu64, (u64)(size / part), (u64)(size % part));
	else
		buf__printf(out, "%" PRIu64, (u64)size);
}

static int fill_bound(struct buf *cell, __int128 bound, enum unit unit)
{
	buf__truncate(cell, 0);
	if (unit == UNIT_NONE)
		bucket__add_bound(cell, bound);
	else
		unit__add(cell, bound, unit);
	return cell->len;
}

void bars__add_amounts(struct buf *out, const char *indent, const buckets_t *buckets,
		       enum unit unit)
{
	int width = 0, count_width;
	struct buf cell = {};
	u64 most = 1;

	vec__for_each(bucket, buckets) {
		width = max(width, fill_bound(&cell, bucket->low, unit));
		width = max(width, fill_bound(&cell, bucket->high, unit));
		most = max(most, bucket->count);
	}
	count_width = fill_bound(&cell, most, UNIT_NONE);
	vec__for_each(bucket, buckets) {
		if (bucket != buckets->items && bucket->low != bucket[-1].high + 1)
			buf__printf(out, "%s%*s\n", indent, width + 3, "...");
		fill_bound(&cell, bucket->low, unit);
		buf__printf(out, "%s%*s - ", indent, width, buf__text(&cell));
		fill_bound(&cell, bucket->high, unit);
		buf__printf(out, "%*s  %*" PRIu64 "%s", width, buf__text(&cell), count_width,
			    bucket->count, bucket->count ? "  " : "");
		put__repeat(out, '#',
			    DIV_ROUND_UP((unsigned __int128)bucket->count * BAR_WIDTH, most));
		put__text(out, "\n");
	}
	out->failed |= cell.failed;
	buf__exit(&cell);
}

void bars__add(struct buf *out, const char *indent, const buckets_t *buckets)
{
	bars__add_amounts(out, indent, buckets, UNIT_NONE);
}

void bars__add_json(struct buf *out, const buckets_t *buckets)
{
	put__text(out, "\"buckets\":[");
	vec__for_each(bucket, buckets) {
		put__text(out, bucket == buckets->items ? "{\"min\":" : ",{\"min\":");
		bucket__add_bound(out, bucket->low);
		put__text(out, ",\"max\":");
		bucket__add_bound(out, bucket->high);
		buf__printf(out, ",\"count\":%" PRIu64 "}", bucket->count);
	}
	put__text(out, "]");
}
