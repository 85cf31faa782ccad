/* SPDX-License-Identifier: GPL-2.0-only */
/* What a run tells the user about itself, apart from its results. */
#ifndef UTIL_RUN_NOTICES_H
#define UTIL_RUN_NOTICES_H

#include "util/run/session.h"

/* Once the programs are attached: those that do not run, or that run for more than the target. */
void notices__at_start(const struct plan *plan, struct session *session);
/* After the results: all that may be missing from them. */
void notices__at_end(const struct plan *plan, struct session *session);

#endif
