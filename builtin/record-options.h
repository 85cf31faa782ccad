/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that record and trace share: what a sample contains, and how the file is written. */
#ifndef BUILTIN_RECORD_OPTIONS_H
#define BUILTIN_RECORD_OPTIONS_H

#include "builtin/run-options.h"

enum {
	OPT_CALL_GRAPH = OPT_AFTER_RUN_OPTIONS,
	OPT_DRY_RUN,
	OPT_MAX_SIZE,
	OPT_PAYLOAD,
	OPT_WEIGHT,
	OPT_SAMPLE_CPU,
	OPT_AFTER_RECORD_OPTIONS /* the first ID that is free for other options */
};

/* Rows for a command's table of options. -o is not here, since its help text differs. */
// clang-format off
#define RECORD_OPTIONS \
	{ 'g', NULL, NULL, "record callchains by following frame pointers" }, \
	{ OPT_CALL_GRAPH, "call-graph", "MODE", "record callchains: fp[,FRAMES], unwind[,BYTES] or dwarf[,BYTES]" }, \
	RATE_OPTIONS, \
	{ 'd', "data", NULL, "record data addresses" }, \
	{ OPT_SAMPLE_CPU, "sample-cpu", NULL, "record each sample's CPU (always on for probes and -a)" }, \
	{ 'R', "raw-samples", NULL, "record raw data and the CPU (always on for probes)" }, \
	{ 'T', NULL, NULL, "record timestamps (always on)" }, \
	{ 'k', "clockid", "CLOCK", "take timestamps from this clock, such as monotonic" }, \
	{ OPT_PAYLOAD, "payload", "MAP=STRUCT", "decode the data sent to MAP as STRUCT; auto finds the struct" }, \
	{ OPT_WEIGHT, "weight", "MAP=FIELD", "use this field of the data sent to MAP as the period" }

#define FILE_OPTIONS \
	{ 'z', "compression-level", "[=LEVEL]", "compress with zstd, at level 1 (default) to 22" }, \
	{ OPT_MAX_SIZE, "max-size", "SIZE", "stop when the recording reaches SIZE, such as 100M" }, \
	{ 'm', "mmap-pages", "PAGES", "size of each CPU's ring buffer, in pages or such as 16M" }, \
	{ 'N', "no-buildid-cache", NULL, "do not copy binaries into the build-ID cache" }, \
	{ OPT_DRY_RUN, "dry-run", NULL, "only check the events; run nothing and write nothing" }
// clang-format on

/* Handles RECORD_OPTIONS, FILE_OPTIONS and -o. Passes other options to run_options__take(). */
int record_options__take(int id, const char *value, struct run_args *args, struct error *err);

#endif
