/* SPDX-License-Identifier: GPL-2.0-only */
/* perf bpf report --maps: prints the BPF maps and globals stored in a recording, as stat would. */
#ifndef BUILTIN_REPORT_MAPS_H
#define BUILTIN_REPORT_MAPS_H

#include "builtin/reading.h"
#include "builtin/table-options.h"

/* Zero-initialize this for the defaults. */
struct report_maps {
	struct table_opts opts;
	VEC(const char *) hists; /* unparsed --hist values: without --maps they name fields */
};

/* Handles one of TABLE_OPTIONS, and ignores other options. */
int report_maps__take(struct report_maps *maps, int id, const char *value, struct error *err);
int report_maps__print(struct report_maps *maps, struct reading *reading, struct error *err);
void report_maps__exit(struct report_maps *maps);

#endif
