/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints the tables of perf report --stdio, one for each event or group that has samples. */
#ifndef UTIL_PRINT_REPORT_H
#define UTIL_PRINT_REPORT_H

#include "util/print/callchain.h"

struct report_conf {
	bool children;
	bool show_samples;
	bool quiet; /* no headings */
	double percent_limit;
	struct callchain_conf callchain;
};

int report__print(const struct profile *profile, const struct report_conf *conf,
		  struct text_stream *out, struct error *err);
/* report --hist: prints the statistics and a histogram of @profile->measured for each row. */
int report__print_histograms(const struct profile *profile, const struct report_conf *conf,
			     struct text_stream *out, struct error *err);

#endif
