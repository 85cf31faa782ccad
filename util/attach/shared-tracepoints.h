/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel keeps a hit of a tracepoint only if every program there does, whoever attached it. */
#ifndef UTIL_ATTACH_SHARED_TRACEPOINTS_H
#define UTIL_ATTACH_SHARED_TRACEPOINTS_H

#include "util/event/event-fds.h"

/* Warns where our programs hide hits from others, or other programs hide them from our events. */
void shared_tracepoints__warn(const struct evlist *evlist, const struct event_fds *fds);

#endif
