/* SPDX-License-Identifier: GPL-2.0-only */
/* What the user asked of a run. */
#ifndef UTIL_RECORD_RECORD_OPTS_H
#define UTIL_RECORD_RECORD_OPTS_H

#include "util/data/writer.h"
#include "util/object/compile.h"
#include "util/record/target.h"
#include "util/spec/event-spec.h"
#include "util/spec/sampling.h"
#include "util/tables/tables.h"

struct record_opts {
	event_specs_t events;
	struct compile_opts compile;
	const char *vmlinux;
	struct sampling sampling;
	struct target_opts target;
	struct writer_opts output;
	u64 ring_size; /* bytes for each CPU, a power of two; 0 for the default */
	bool no_buildid_cache;
	terms_t payloads; /* MAP=STRUCT */
	terms_t weights;  /* MAP=FIELD */
	bool printk;
	struct table_opts tables;
	u32 interval_ms, interval_count; /* or 0 */
	bool counting;			 /* stat, which writes no file */
	bool dry_run;	 /* objects are checked and listed, and no event is opened */
	char **workload; /* its argv, or NULL */
	char **cmdline;	 /* all of ours after the program's name, for the file's header */
	int nr_cmdline;
};

void record_opts__exit(struct record_opts *opts);

#endif
