/* SPDX-License-Identifier: GPL-2.0-only */
/* From an event as typed to the numbers by which the kernel knows it. */
#ifndef UTIL_EVENT_EVENT_CONFIG_H
#define UTIL_EVENT_EVENT_CONFIG_H

#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

/* The members of a perf_event_attr that say which event it is. */
struct event_config {
	u32 type;
	u64 config;
	u64 config1, config2; /* a breakpoint's address and length */
	u32 bp_type;
};

/* Each term of @spec goes into @sampling or, if it is one of the PMU's, into @config. */
int event_config__read(struct event_config *config, struct sampling *sampling,
		       const struct event_spec *spec, struct error *err);

#endif
