/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the callchains below a row of a report, in the format that -g selects. */
#ifndef UTIL_PRINT_CALLCHAIN_H
#define UTIL_PRINT_CALLCHAIN_H

#include "util/analyze/chain-tree.h"
#include "util/base/text-stream.h"

enum callchain_mode {
	CALLCHAIN_GRAPH,
	CALLCHAIN_FLAT,
	CALLCHAIN_FOLDED,
	CALLCHAIN_NONE
};
enum callchain_order {
	ORDER_DEFAULT,
	ORDER_CALLER,
	ORDER_CALLEE
};
enum callchain_value {
	VALUE_PERCENT,
	VALUE_PERIOD,
	VALUE_COUNT
};

#define CALLCHAIN_THRESHOLD 0.5

struct callchain_conf {
	enum callchain_mode mode;
	enum callchain_order order;
	enum callchain_value value;
	double threshold; /* in percent */
	u64 limit;	  /* the most branches to show at each node, or 0 for all */
};

/* Parses @text, the value of -g, into @conf. It takes perf's keywords and numbers, in any order. */
int callchain_conf__parse(struct callchain_conf *conf, const char *text, struct error *err);
/* Parses a number from 0 to 100, with or without a percent sign. Returns false on other text. */
bool percent__parse(const char *text, double *percent);
/* Appends @part of @total as " 12.34%" in @width columns. Colours high values if @out->colour. */
void percent__add(struct text_stream *out, u64 part, u64 total, int width);

struct callchain_row {
	chain_list *chains; /* printing consumes them */
	u64 period;
	u64 total_period;
	/* Omit the first name of a single trunk, because the row starts with that name. */
	bool skip_first;
};

/* Prints the callchains of @row. Sets @out->buf.failed when out of memory. */
void callchain__print(const struct callchain_conf *conf, const struct callchain_row *row,
		      struct text_stream *out);

#endif
