/* SPDX-License-Identifier: GPL-2.0-only */
/* The histograms in a table's rows. */
#ifndef UTIL_TABLES_HISTOGRAM_H
#define UTIL_TABLES_HISTOGRAM_H

#include "util/print/bars.h"
#include "util/tables/table.h"

struct histogram {
	const u64 *row; /* for the columns that label it */
	u64 total;
	buckets_t buckets; /* rising, with the empty ones of short gaps */
};

typedef VEC(struct histogram) histograms_t;

/* Finds the columns of the counts and the slots. @step is 0 for powers of two. */
int table__make_histogram(struct table *table, u64 step, struct error *err);

/* The fullest comes first, unless the table has another order. */
int histograms__collect(histograms_t *histograms, const struct table *table, struct error *err);
void histograms__exit(histograms_t *histograms);

static inline bool histogram__is_label(const struct table *table, const struct column *column)
{
	return table->slot ? column->in_key && column != table->slot : column != table->counts;
}

#endif
