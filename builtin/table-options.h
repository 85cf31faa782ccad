/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that control how BPF maps are printed by stat, record --maps and report --maps. */
#ifndef BUILTIN_TABLE_OPTIONS_H
#define BUILTIN_TABLE_OPTIONS_H

#include "builtin/options.h"
#include "util/tables/tables.h"

/* These IDs start high, so that they cannot collide with those of any command's other options. */
enum {
	OPT_SORT = 4 * OPT_LONG_ONLY,
	OPT_TOP,
	OPT_HIST,
	OPT_JSON,
};

// clang-format off
#define TABLE_FORM_OPTIONS \
	{ OPT_TOP, "top", "N", "print only the first N rows of each map" }, \
	{ OPT_JSON, "json", NULL, "print JSON instead of tables" }

#define TABLE_OPTIONS \
	{ OPT_SORT, "sort", "FIELD", "sort the rows of maps by this field" }, \
	{ OPT_HIST, "hist", "MAP[=WIDTH]", "draw MAP as a log2 histogram, or a linear one with WIDTH" }, \
	TABLE_FORM_OPTIONS
// clang-format on

int table_options__take(int id, const char *value, struct table_opts *opts, struct error *err);

#endif
