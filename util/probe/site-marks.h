/* SPDX-License-Identifier: GPL-2.0-only */
/* Lets a program tell apart uprobe sites that lie at the same place in their pages. */
#ifndef UTIL_PROBE_SITE_MARKS_H
#define UTIL_PROBE_SITE_MARKS_H

#include "util/probe/probe-event.h"

/*
 * Marks each site of @tevs that shares its ip with one whose arguments are elsewhere. All sites
 * with one ip get the same mark_offset.
 */
int site_marks__assign(const tevs_t *tevs, struct error *err);

#endif
