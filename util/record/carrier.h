/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A program is attached to a trace event through a perf event, and stays until that one is freed.
 * Since Linux 6.12 that includes any copy of it that a child inherited: the first child to exit
 * would take the program away, and every later hit would be recorded unfiltered.
 *
 * So each program hangs on a carrier: one more perf event, which records nothing and which
 * nobody inherits.
 */
#ifndef UTIL_RECORD_CARRIER_H
#define UTIL_RECORD_CARRIER_H

#include "util/record/evlist.h"

/* Attaches each evsel's program, and warns where that affects others or others affect it. */
int carriers__attach(struct evlist *evlist, const struct target *target, struct error *err);
/* Takes the programs off the events that other tools and later runs use too. */
void carriers__detach_shared(struct evlist *evlist);

#endif
