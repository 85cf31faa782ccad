/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The worker is the process that owns the probes, the ring buffers and the output file. It finishes
 * the file when the supervisor tells it to stop, and also when the supervisor dies. It reports that
 * it is done before it starts the teardown, which waits on the kernel.
 */
#ifndef UTIL_RUN_WORKER_H
#define UTIL_RUN_WORKER_H

#include "util/run/record-opts.h"

/*
 * Runs the worker in a newly forked child. @workload is the workload's pid, or 0. @channel is the
 * socket to the supervisor. @signals is a signalfd for the signals that stop a recording, and for
 * SIGUSR2 if the sink handles it.
 */
void worker__run(const struct record_opts *opts, pid_t workload, int channel, int signals);

#endif
