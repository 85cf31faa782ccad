/* SPDX-License-Identifier: GPL-2.0-only */
/* From an event as typed, and the options, to its perf_event_attr. */
#ifndef UTIL_RECORD_EVENT_ATTR_H
#define UTIL_RECORD_EVENT_ATTR_H

#include "util/probe/probe-event.h"
#include "util/record/target.h"
#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

#include <linux/perf_event.h>

/* @tev is NULL for a counter. The event's terms override @defaults. */
int event_attr__build(struct perf_event_attr *attr, const struct event_spec *spec,
		      const struct probe_trace_event *tev, const struct sampling *defaults,
		      enum target_kind target, struct error *err);

/* The highest frequency that the kernel allows now. */
u64 event_attr__max_frequency(void);

#endif
