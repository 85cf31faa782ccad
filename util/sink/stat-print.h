/* SPDX-License-Identifier: GPL-2.0-only */
/* What stat prints at the end or at an interval, and record --maps at the end. */
#ifndef UTIL_SINK_STAT_PRINT_H
#define UTIL_SINK_STAT_PRINT_H

#include "util/event/evlist.h"
#include "util/tables/tables.h"

struct stat_interval {
	const struct evlist *evlist;
	u64 end;	       /* in nanoseconds since the run began */
	struct ledger *before; /* by evsel: its ledger when it was last printed */
	VEC(u64) site_counts;  /* likewise, the count at each site of a gate that counts by site */
};

/*
 * Prints to @fd the count of each event in @interval, unless @interval is NULL, and then the maps
 * and globals in @tables. Returns -EPIPE if the reader of @fd has gone.
 */
int stat__print(struct stat_interval *interval, struct tables *tables, int fd, struct error *err);

#endif
