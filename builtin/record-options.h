/* SPDX-License-Identifier: GPL-2.0-only */
/* What record and trace share: the options for what a sample holds, and for the file. */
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
	OPT_AFTER_RECORD_OPTIONS /* the first ID for a command's own */
};

/* Rows for a command's table of options. Each command has its own words for -o. */
// clang-format off
#define RECORD_OPTIONS \
	{ 'g', NULL, NULL, "record callchains" }, \
	{ OPT_CALL_GRAPH, "call-graph", "MODE", "record callchains by fp[,FRAMES], unwind[,BYTES] or dwarf[,BYTES]" }, \
	RATE_OPTIONS, \
	{ 'd', "data", NULL, "record data addresses" }, \
	{ OPT_SAMPLE_CPU, "sample-cpu", NULL, "record each sample's CPU, as tracepoints and -a do anyway" }, \
	{ 'R', "raw-samples", NULL, "record raw data and the CPU, as tracepoints do anyway" }, \
	{ 'T', NULL, NULL, "record times, which is always done" }, \
	{ 'k', "clockid", "CLOCK", "take times from this clock, such as monotonic" }, \
	{ OPT_PAYLOAD, "payload", "MAP=STRUCT", "the type of what programs send to MAP; or auto, to find them all" }, \
	{ OPT_WEIGHT, "weight", "MAP=FIELD", "make that field of it the sample's period" }

#define FILE_OPTIONS \
	{ 'z', "compression-level", "[LEVEL]", "compress with zstd, at level 1 or 1 to 22" }, \
	{ OPT_MAX_SIZE, "max-size", "SIZE", "stop when the recording has this size, such as 100M" }, \
	{ 'm', "mmap-pages", "PAGES", "the size of each CPU's ring, in pages or as in 16M" }, \
	{ 'N', "no-buildid-cache", NULL, "copy nothing into the build-ID cache" }, \
	{ OPT_DRY_RUN, "dry-run", NULL, "check the events, and neither run nor record anything" }
// clang-format on

/* Takes any of those, -o, and all that run_options__take() does. */
int record_options__take(int id, const char *value, struct run_args *args, struct error *err);

#endif
