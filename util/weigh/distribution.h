/* SPDX-License-Identifier: GPL-2.0-only */
/* Every value that a number has had, for exact percentiles. */
#ifndef UTIL_WEIGH_DISTRIBUTION_H
#define UTIL_WEIGH_DISTRIBUTION_H

#include "util/base/vec.h"

typedef VEC(u64) values_t;

struct bucket {
	__int128 low, high; /* both are in it */
	u64 count;
};

typedef VEC(struct bucket) buckets_t;

/* It has at least one value. */
struct distribution {
	const values_t *values; /* rising */
	bool is_signed;
};

/* Sorts @values, which must outlast the result. */
struct distribution distribution__new(values_t *values, bool is_signed);
long double distribution__mean(const struct distribution *distribution);
/* The least value that at least @percent of them do not exceed. */
__int128 distribution__percentile(const struct distribution *distribution, unsigned int percent);
/* Adds buckets that double in width, from the lowest value to the highest. Gives 0 or -ENOMEM. */
int distribution__fill_buckets(const struct distribution *distribution, buckets_t *buckets);

#endif
