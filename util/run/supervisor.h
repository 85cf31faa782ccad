/* SPDX-License-Identifier: GPL-2.0-only */
/* The process that the user started. It owns the workload, the signals and the exit status. */
#ifndef UTIL_RUN_SUPERVISOR_H
#define UTIL_RUN_SUPERVISOR_H

#include "util/run/record-opts.h"

struct run_result {
	int status;
	int signal; /* that ended the run, and that the command should die of; or 0 */
};

/*
 * Returns once the file is whole. A failure of the worker's has been reported already, and shows
 * only in @result. This returns in the worker too, with a status of 0, when that has ended.
 */
int record__run(const struct record_opts *opts, struct run_result *result, struct error *err);

#endif
