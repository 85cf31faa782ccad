/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The supervisor is the process that the user started. It owns the workload, the signals and the
 * exit status, and forks the worker.
 */
#ifndef UTIL_RUN_SUPERVISOR_H
#define UTIL_RUN_SUPERVISOR_H

#include "util/run/record-opts.h"

struct run_result {
	int status;
	int signal; /* the signal that ended the run, for the caller to die of; or 0 */
};

/*
 * Runs the recording that @opts describes, and returns once the output file is complete.
 *
 * The worker prints its own errors, so its failure shows only in @result. This function also
 * returns in the forked worker, after the teardown, with a status of 0.
 */
int record__run(const struct record_opts *opts, struct run_result *result, struct error *err);

#endif
