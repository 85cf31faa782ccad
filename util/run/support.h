/* SPDX-License-Identifier: GPL-2.0-only */
/* What this kernel and this user can do, found by trying where that harms nothing. */
#ifndef UTIL_RUN_SUPPORT_H
#define UTIL_RUN_SUPPORT_H

#include "util/object/compile.h"

/* Prints it on stdout. Fails if something is missing that every object needs. */
int support__print(const struct compile_opts *compile, struct error *err);

#endif
