/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that say how maps are shown, in stat, record --maps and report --maps. */
#ifndef BUILTIN_TABLE_OPTIONS_H
#define BUILTIN_TABLE_OPTIONS_H

#include "builtin/options.h"
#include "util/tables/tables.h"

/* Above the IDs of any command's own. */
enum {
	OPT_SORT = 4 * OPT_LONG_ONLY,
	OPT_TOP,
	OPT_HIST,
	OPT_JSON,
};

// clang-format off
#define TABLE_FORM_OPTIONS \
	{ OPT_TOP, "top", "N", "show only each map's first N rows" }, \
	{ OPT_JSON, "json", NULL, "print JSON instead of tables" }

#define TABLE_OPTIONS \
	{ OPT_SORT, "sort", "FIELD", "order the rows of maps by this field" }, \
	{ OPT_HIST, "hist", "MAP[=WIDTH]", "draw MAP as a histogram: log2, or with slots of WIDTH" }, \
	TABLE_FORM_OPTIONS
// clang-format on

int table_options__take(int id, const char *value, struct table_opts *opts, struct error *err);

#endif
