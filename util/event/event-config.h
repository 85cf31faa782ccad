/* SPDX-License-Identifier: GPL-2.0-only */
/* Translates a parsed event into the perf_event_attr numbers that identify it to the kernel. */
#ifndef UTIL_EVENT_EVENT_CONFIG_H
#define UTIL_EVENT_EVENT_CONFIG_H

#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"

/* The members of a perf_event_attr that select the event. */
struct event_config {
	u32 type;
	u64 config;
	u64 config1, config2; /* for a breakpoint: its address and length */
	u32 bp_type;
};

/* Fills in @config from @spec. PMU terms go into @config, and sampling terms into @sampling. */
int event_config__read(struct event_config *config, struct sampling *sampling,
		       const struct event_spec *spec, struct error *err);

#endif
