/* SPDX-License-Identifier: GPL-2.0-only */
/* The columns of a report that show its sort keys. */
#ifndef UTIL_PRINT_REPORT_COLUMNS_H
#define UTIL_PRINT_REPORT_COLUMNS_H

#include "util/analyze/hist.h"

struct report_column {
	const struct sort_key *key;
	int index; /* of @key */
	size_t width;
};

/* Makes @column wide enough for its title and every row of @hist. @scratch is overwritten. */
void report_column__measure(struct report_column *column, const struct hist *hist,
			    struct buf *scratch);
void report_column__add_title(const struct report_column *column, struct buf *out);
/* The last column of a row is not always filled out with spaces. */
void report_column__add_cell(const struct report_column *column, const struct hist_entry *entry,
			     bool last, struct buf *out);
/* A cell's text alone. */
void report_column__add_text(const struct report_column *column, const struct hist_entry *entry,
			     struct buf *out);

#endif
