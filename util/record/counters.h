/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The counters that map:NAME.event= hands to programs. The kernel lets no program read an event
 * that is inherited, so each counts on one whole CPU, and lies at that CPU's index.
 */
#ifndef UTIL_RECORD_COUNTERS_H
#define UTIL_RECORD_COUNTERS_H

#include "util/base/error.h"

struct session;

/* Checks every .event term of the session's newest object, and fills in those of counters. */
int counters__add_object(struct session *session, struct error *err);

#endif
