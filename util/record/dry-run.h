/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef UTIL_RECORD_DRY_RUN_H
#define UTIL_RECORD_DRY_RUN_H

#include "util/record/record-opts.h"

/* Prepares the events of @opts, whose dry_run is set, and lists its objects. Attaches nothing. */
int dry_run(const struct record_opts *opts, struct error *err);

#endif
