/* SPDX-License-Identifier: GPL-2.0-only */
/* What probes on functions and on USDT markers share. */
#ifndef UTIL_PROBE_UPROBE_H
#define UTIL_PROBE_UPROBE_H

#include "util/probe/probe-set.h"

/* Opens the file that @spec names. Returns NULL on failure. */
struct user_image *uprobe__open_binary(struct probe_set *set, const struct section_spec *spec,
				       struct error *err);
/* Fills in where @site is. It must have its label. */
int uprobe__locate(struct probe_trace_point *site, const struct user_image *binary, u64 addr,
		   struct error *err);
int uprobe__create_site(const struct probe_trace_event *tev, const struct probe_trace_point *site,
			const char *name, struct error *err);

#endif
