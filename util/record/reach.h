/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Programs in the kernel run for every task, and the target sorts out only
 * what perf events write.
 */
#ifndef UTIL_RECORD_REACH_H
#define UTIL_RECORD_REACH_H

struct session;

/* Says so if the newest object's ring buffers or shown maps will hold more than the target's. */
void reach__explain(const struct session *session);

#endif
