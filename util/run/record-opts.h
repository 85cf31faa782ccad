/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asked of a run. */
#ifndef UTIL_RUN_RECORD_OPTS_H
#define UTIL_RUN_RECORD_OPTS_H

#include "util/event/output-type.h"
#include "util/offcpu/off-cpu.h"
#include "util/sink/sink.h"

struct record_opts {
	event_specs_t events;
	size_t nr_switch_events; /* those of them that are from --switch-output-event */
	struct compile_opts compile;
	const char *vmlinux;
	struct sampling sampling;
	struct target_opts target;
	struct off_cpu_opts off_cpu;
	struct output_opts outputs;
	struct table_opts tables;
	struct sink_opts sink;
	u64 ring_size; /* bytes for each CPU, a power of two; 0 for the default */
	bool skip_missing;
	bool printk;
	char **workload; /* its argv, or NULL */
};

/* Whether --overwrite or a term has any event overwrite. */
bool record_opts__overwrites(const struct record_opts *opts);
void record_opts__exit(struct record_opts *opts);

#endif
