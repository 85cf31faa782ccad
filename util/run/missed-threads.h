/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A line of threads, each of which starts the next and exits, can outrun every attempt to open
 * events on it. Its threads then show in /proc without a FORK record.
 */
#ifndef UTIL_RUN_MISSED_THREADS_H
#define UTIL_RUN_MISSED_THREADS_H

#include "util/ring/drain.h"

/* If that may be so, watches the target for a moment, with the tracker enabled, and warns. */
void missed_threads__warn(struct drain *drain);

#endif
