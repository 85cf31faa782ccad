/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The process that owns the probes, the rings and the file. It finishes the file whether it is
 * told to or the command dies, and only after saying so does the kernel's slow teardown.
 */
#ifndef UTIL_RUN_WORKER_H
#define UTIL_RUN_WORKER_H

#include "util/run/record-opts.h"

/* Runs in a new child. @signals is a signalfd of those that end a recording, and of any that the
 * sink takes. */
void worker__run(const struct record_opts *opts, pid_t workload, int channel, int signals);

#endif
