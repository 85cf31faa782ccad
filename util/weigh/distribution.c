// SPDX-License-Identifier: GPL-2.0-only
#include "util/weigh/distribution.h"

/* A run of more empty buckets than this is omitted. */
#define GAP_MAX 16

static int compare_unsigned(const void *a, const void *b)
{
	return COMPARE(*(const u64 *)a, *(const u64 *)b);
}

static int compare_signed(const void *a, const void *b)
{
	return COMPARE(*(const s64 *)a, *(const s64 *)b);
}

struct distribution distribution__new(values_t *values, bool is_signed)
{
	vec__sort(values, is_signed ? compare_signed : compare_unsigned);
	return (struct distribution){ values, is_signed };
}

static __int128 widen(const struct distribution *distribution, u64 value)
{
	return distribution->is_signed ? (__int128)(s64)value : (__int128)value;
}

long double distribution__mean(const struct distribution *distribution)
{
	__int128 sum = 0;

	vec__for_each(value, distribution->values)
		sum += widen(distribution, *value);
	return (long double)sum / distribution->values->nr;
}

__int128 distribution__percentile(const struct distribution *distribution, unsigned int percent)
{
	const size_t rank = DIV_ROUND_UP(distribution->values->nr * percent, 100);

	return widen(distribution, distribution->values->items[rank ? rank - 1 : 0]);
}

/* Returns the bucket number of @value: 0 for 0..1, 1 for 2..3, -1 for -1, -2 for -3..-2, etc. */
static int slot_of(__int128 value)
{
	return value < 0 ? __builtin_clzll(-value) - 64 : 63 - __builtin_clzll(value | 1);
}

static struct bucket bucket_of(int slot)
{
	const __int128 one = 1;

	if (slot < 0)
		return (struct bucket){ .low = 1 - (one << -slot), .high = -(one << (-slot - 1)) };
	return (struct bucket){ .low = slot ? one << slot : 0, .high = (one << (slot + 1)) - 1 };
}

int distribution__fill_buckets(const struct distribution *distribution, buckets_t *buckets)
{
	int last = 0;

	vec__for_each(value, distribution->values) {
		const int slot = slot_of(widen(distribution, *value));

		if (!buckets->nr || slot - last - 1 > GAP_MAX)
			last = slot - 1;
		while (last < slot) {
			if (vec__append(buckets, bucket_of(++last)))
				return -ENOMEM;
		}
		buckets->items[buckets->nr - 1].count++;
	}
	return 0;
}
