/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Detects target threads that no perf event follows.
 *
 * If each thread starts the next one and exits, the chain can outrun every attempt to open events
 * on it. Such threads appear in /proc without a PERF_RECORD_FORK.
 */
#ifndef UTIL_RUN_MISSED_THREADS_H
#define UTIL_RUN_MISSED_THREADS_H

#include "util/ring/drain.h"

/*
 * If threads may have been missed, watches the target briefly and warns if one was. The tracker
 * event must be enabled.
 */
void missed_threads__warn(struct drain *drain);

#endif
