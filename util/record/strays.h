/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A line of threads, each of which starts the next and exits, can outrun every attempt to open
 * events on it. Its threads then show in /proc without a FORK record.
 */
#ifndef UTIL_RECORD_STRAYS_H
#define UTIL_RECORD_STRAYS_H

#include "util/record/drain.h"

/* If that may be so, watches the target for a moment, with the tracker enabled, and warns. */
void strays__warn(struct drain *drain);

#endif
