/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A child process that does what script does, on a recording that it is sent through a pipe. It
 * alone waits for standard output and for symbols, so that neither holds up the drain.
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
	struct writer writer; /* which queues */
	pid_t pid;	      /* 0 if there is none */
	int replies;	      /* brings a struct error when it is ready, and one when it ends */
};

/* Call printer__exit() whatever the result. */
int printer__start(struct printer *printer, const struct printer_opts *opts, struct error *err);
/* Once a first round is written: waits until it has found the events fit for its options. */
int printer__wait_until_ready(struct printer *printer, struct error *err);
/* Whether it has stopped, or standard output has lost its reader. Does not wait. */
bool printer__is_cut_off(const struct printer *printer);
/*
 * Waits until all is printed. Gives -EPIPE if standard output lost its reader first, and -ECANCELED
 * if @give_up hangs up and the rest does not follow shortly.
 */
int printer__finish(struct printer *printer, int give_up, struct error *err);
void printer__exit(struct printer *printer);

#endif
