/* SPDX-License-Identifier: GPL-2.0-only */
/* check and record --dry-run: a plan, and a listing of its objects. */
#ifndef UTIL_RUN_CHECK_H
#define UTIL_RUN_CHECK_H

#include "util/run/record-opts.h"

/* Lists on stdout. Of several failures it prints all but the one that it returns. */
int check__run(const struct record_opts *opts, struct error *err);

#endif
