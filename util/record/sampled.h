/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives each SEC("perf_event") program the sampled event whose samples it keeps or drops. */
#ifndef UTIL_RECORD_SAMPLED_H
#define UTIL_RECORD_SAMPLED_H

#include "util/base/error.h"

struct session;

/* For the session's newest object. The evlist attaches the programs as it opens the events. */
int sampled__add_object(struct session *session, struct error *err);

#endif
