/* SPDX-License-Identifier: GPL-2.0-only */
/* The callchains below a row of a report, in the forms that -g chooses. */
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
	u64 limit;	  /* of branches shown at each fork, or 0 */
};

/* Takes perf's words and numbers, in any order. */
int callchain_conf__parse(struct callchain_conf *conf, const char *text, struct error *err);
/* Reads a number from 0 to 100, with or without a percent sign. */
bool percent__parse(const char *text, double *percent);
/* Adds " 12.34%" in @width columns, in colour if it is high and @out has colour. */
void percent__add(struct text_stream *out, u64 part, u64 total, int width);

struct callchain_row {
	chain_list *chains; /* which are used up */
	u64 period;
	u64 total_period;
	bool skip_first; /* the row starts with the name that a single trunk would repeat */
};

/* Running out of memory fails the buf. */
void callchain__print(const struct callchain_conf *conf, const struct callchain_row *row,
		      struct text_stream *out);

#endif
