/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets a BPF program tell apart uprobe sites that have the same offset within their pages. */
#ifndef UTIL_PROBE_SITE_MARKS_H
#define UTIL_PROBE_SITE_MARKS_H

#include "util/probe/probe-event.h"

/*
 * Marks the sites of @tevs that have the same ip but fetch their arguments differently: see struct
 * probe_trace_point. All sites with one ip get the same mark_offset. Fails if no word of code tells
 * them apart.
 */
int site_marks__assign(const tevs_t *tevs, struct error *err);

#endif
