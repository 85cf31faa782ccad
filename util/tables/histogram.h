/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns a table's rows into histograms. */
#ifndef UTIL_TABLES_HISTOGRAM_H
#define UTIL_TABLES_HISTOGRAM_H

#include "util/print/bars.h"
#include "util/tables/table.h"

struct histogram {
	const u64 *row; /* a row that holds the histogram's labels */
	u64 total;
	buckets_t buckets; /* ascending; short gaps are filled with empty buckets */
};

typedef VEC(struct histogram) histograms_t;

/*
 * Makes @table a histogram: finds its columns of counts and of slots, or fails if it has none.
 * @step is the width of a slot, or 0 for powers of two.
 */
int table__make_histogram(struct table *table, u64 step, struct error *err);

/*
 * Fills @histograms from @table's rows. They are sorted by total count, largest first, unless
 * @table->order is set.
 */
int histograms__collect(histograms_t *histograms, const struct table *table, struct error *err);
void histograms__exit(histograms_t *histograms);

static inline bool histogram__is_label(const struct table *table, const struct column *column)
{
	return table->slot ? column->in_key && column != table->slot : column != table->counts;
}

#endif
