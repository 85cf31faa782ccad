/* SPDX-License-Identifier: GPL-2.0-only */
/* Exact percentiles and histograms, computed from every value that a quantity has had. */
#ifndef UTIL_WEIGH_DISTRIBUTION_H
#define UTIL_WEIGH_DISTRIBUTION_H

#include "util/base/vec.h"

typedef VEC(u64) values_t;

struct bucket {
	__int128 low, high; /* both bounds are inclusive */
	u64 count;
};

typedef VEC(struct bucket) buckets_t;

/* A sorted set of values, which must not be empty. */
struct distribution {
	const values_t *values; /* in ascending order */
	bool is_signed;
};

/* Sorts @values in place, and returns their distribution. @values must outlive the result. */
struct distribution distribution__new(values_t *values, bool is_signed);
long double distribution__mean(const struct distribution *distribution);
/* Returns the smallest value that at least @percent percent of the values do not exceed. */
__int128 distribution__percentile(const struct distribution *distribution, unsigned int percent);
/* Fills @buckets with power-of-two buckets, from the lowest value up. Returns 0 or -ENOMEM. */
int distribution__fill_buckets(const struct distribution *distribution, buckets_t *buckets);

#endif
