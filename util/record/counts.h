/* SPDX-License-Identifier: GPL-2.0-only */
/* What stat prints at the end or at an interval, and record --maps at the end. */
#ifndef UTIL_RECORD_COUNTS_H
#define UTIL_RECORD_COUNTS_H

#include "util/record/session.h"

struct counts {
	u64 elapsed;		     /* nanoseconds since the run began */
	struct evsel_totals *before; /* by evsel: its totals when they were last printed */
};

/*
 * Prints to @fd what each event has counted since @counts was last used, unless that is NULL, and
 * then the maps and globals. -EPIPE means that the reader has gone.
 */
int counts__print(struct counts *counts, struct session *session, int fd, struct error *err);

#endif
