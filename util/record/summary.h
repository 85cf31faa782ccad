/* SPDX-License-Identifier: GPL-2.0-only */
/* The closing lines of a recording. */
#ifndef UTIL_RECORD_SUMMARY_H
#define UTIL_RECORD_SUMMARY_H

#include "util/record/emit.h"
#include "util/record/session.h"

/* A line for each event, warnings of all that is missing, and a line for the file. */
void summary__print(struct session *session, const struct emitter *emitter);
/* The warnings alone, of what is missing from any run. */
void summary__warn(struct session *session);
/* Hits on which the kernel ran neither the program nor the event, on the whole machine. */
u64 summary__missed_hits(const struct evsel *evsel);

#endif
