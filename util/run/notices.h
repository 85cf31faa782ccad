/* SPDX-License-Identifier: GPL-2.0-only */
/* The warnings and notices that a run prints besides its results. */
#ifndef UTIL_RUN_NOTICES_H
#define UTIL_RUN_NOTICES_H

#include "util/run/session.h"

/*
 * Reports programs that will not run, that run with reduced features, or that run for tasks outside
 * the target. Call it once the programs are attached.
 */
void notices__at_start(const struct plan *plan, struct session *session);
/* Warns about everything that may be missing from the results. Call it after printing them. */
void notices__at_end(const struct plan *plan, struct session *session);

#endif
