/* SPDX-License-Identifier: GPL-2.0-only */
/* perf bpf report --maps: the maps and globals that a recording holds, as stat shows them. */
#ifndef BUILTIN_REPORT_MAPS_H
#define BUILTIN_REPORT_MAPS_H

#include "builtin/reading.h"
#include "builtin/table-options.h"

/* All zeroes has the defaults. */
struct report_maps {
	struct table_opts opts;
	VEC(const char *) hists; /* as typed, since without --maps they mean something else */
};

/* Takes any of TABLE_OPTIONS, and ignores other options. */
int report_maps__take(struct report_maps *maps, int id, const char *value, struct error *err);
int report_maps__print(struct report_maps *maps, struct reading *reading, struct error *err);
void report_maps__exit(struct report_maps *maps);

#endif
