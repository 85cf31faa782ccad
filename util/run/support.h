/* SPDX-License-Identifier: GPL-2.0-only */
/* Reports which features this kernel and this user have. Each is tried, where that is harmless. */
#ifndef UTIL_RUN_SUPPORT_H
#define UTIL_RUN_SUPPORT_H

#include "util/object/compile.h"

/* Prints the report on stdout. Fails if a feature that every object needs is missing. */
int support__print(const struct compile_opts *compile, struct error *err);

#endif
