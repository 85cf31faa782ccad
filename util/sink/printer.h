/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The printer is a child process that runs the code of 'perf bpf script' on a recording that it
 * receives through a pipe. Only the printer waits for standard output and for symbol loading, so
 * neither can delay the drain.
 */
#ifndef UTIL_SINK_PRINTER_H
#define UTIL_SINK_PRINTER_H

#include "util/data/writer.h"
#include "util/print/script.h"

struct printer_opts {
	struct analysis_conf analysis;
	struct script_conf script;
};

struct printer {
	struct writer writer; /* a queued writer, on the pipe to the printer */
	pid_t pid;	      /* 0 if no printer is running */
	/* Socket; receives one struct error when the printer is ready, one at its end. */
	int replies;
};

/* Forks the printer. Call printer__exit() even if this fails. */
int printer__start(struct printer *printer, const struct printer_opts *opts, struct error *err);
/* Waits until the printer has checked its options against the events. Write one round first. */
int printer__wait_until_ready(struct printer *printer, struct error *err);
/* Returns whether the printer has stopped, or standard output has no reader. Does not block. */
bool printer__is_cut_off(const struct printer *printer);
/*
 * Waits until everything is printed. Returns -EPIPE if standard output lost its reader first, or
 * -ECANCELED if the fd @give_up hangs up and the printer does not finish shortly after.
 */
int printer__finish(struct printer *printer, int give_up, struct error *err);
void printer__exit(struct printer *printer);

#endif
