/* SPDX-License-Identifier: GPL-2.0-only */
/* report --stats: how many records of each type there are, and how many samples of each event. */
#ifndef UTIL_PRINT_STATS_H
#define UTIL_PRINT_STATS_H

#include "util/analyze/session.h"

/* Reads the rest of @session. */
int stats__add(struct session *session, struct buf *out, struct error *err);

#endif
