/* SPDX-License-Identifier: GPL-2.0-only */
/* Implements check and record --dry-run: builds a plan and lists its objects. */
#ifndef UTIL_RUN_CHECK_H
#define UTIL_RUN_CHECK_H

#include "util/run/record-opts.h"

/*
 * Prints the listing on stdout. If several programs fail, the last error is returned in @err and
 * the others are printed.
 */
int check__run(const struct record_opts *opts, struct error *err);

#endif
