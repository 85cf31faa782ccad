/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns of a report that show the sort keys. */
#ifndef UTIL_PRINT_REPORT_COLUMNS_H
#define UTIL_PRINT_REPORT_COLUMNS_H

#include "util/analyze/hist.h"

struct report_column {
	const struct sort_key *key;
	int index; /* of @key among the sort keys */
	size_t width;
};

/* Makes @column wide enough for its title and every row of @hist. @scratch is overwritten. */
void report_column__measure(struct report_column *column, const struct hist *hist,
			    struct buf *scratch);
void report_column__add_title(const struct report_column *column, struct buf *out);
/*
 * Appends @entry's cell, padded to the column's width. If the column is the @last of the row, only
 * a comm, thread or dso gets trailing spaces.
 */
void report_column__add_cell(const struct report_column *column, const struct hist_entry *entry,
			     bool last, struct buf *out);
/* Appends the text of @entry's cell, without padding. */
void report_column__add_text(const struct report_column *column, const struct hist_entry *entry,
			     struct buf *out);

#endif
