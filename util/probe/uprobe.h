/* SPDX-License-Identifier: GPL-2.0-only */
/* Helpers that are shared by uprobes on functions and uprobes on USDT markers. */
#ifndef UTIL_PROBE_UPROBE_H
#define UTIL_PROBE_UPROBE_H

#include "util/probe/probe-set.h"

/* Opens the ELF file that @spec names. Returns its image, which @set owns, or NULL on failure. */
struct user_image *uprobe__open_binary(struct probe_set *set, const struct section_spec *spec,
				       struct error *err);
/* Sets the file and offset of @site from @addr in @binary. site->label must already be set. */
int uprobe__locate(struct probe_trace_point *site, const struct user_image *binary, u64 addr,
		   struct error *err);
int uprobe__create_site(const struct probe_trace_event *tev, const struct probe_trace_point *site,
			const char *name, struct error *err);

#endif
