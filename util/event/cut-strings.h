/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counts the samples of a probe whose :string fields are not whole. The kernel gives a uprobe's
 * string no room at all from 4096 bytes up, and all the fields of one hit have one page. No fetch
 * that tracefs offers can keep just the start.
 */
#ifndef UTIL_EVENT_CUT_STRINGS_H
#define UTIL_EVENT_CUT_STRINGS_H

#include "util/event/evlist.h"

/* @record is a sample of @evsel, whose tev has strings. */
void cut_strings__count(struct evsel *evsel, const struct perf_event_header *record);
void cut_strings__warn(const struct evlist *evlist);

#endif
