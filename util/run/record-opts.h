/* SPDX-License-Identifier: GPL-2.0-only */
/* The options of a run, as given on the command line. */
#ifndef UTIL_RUN_RECORD_OPTS_H
#define UTIL_RUN_RECORD_OPTS_H

#include "util/event/output-type.h"
#include "util/offcpu/off-cpu.h"
#include "util/sink/sink.h"

struct record_opts {
	event_specs_t events;
	size_t nr_switch_events; /* how many of @events come from --switch-output-event */
	struct compile_opts compile;
	const char *vmlinux;
	struct sampling sampling;
	struct target_opts target;
	struct off_cpu_opts off_cpu;
	struct output_opts outputs;
	struct table_opts tables;
	struct sink_opts sink;
	u64 ring_size; /* ring buffer bytes per CPU, a power of two; 0 for the default */
	bool skip_missing;
	bool printk;
	char **workload; /* the argv of the command to run, or NULL */
};

/* Returns true if --overwrite or an event's overwrite term is in effect for any event. */
bool record_opts__overwrites(const struct record_opts *opts);
void record_opts__exit(struct record_opts *opts);

#endif
