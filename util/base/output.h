/* SPDX-License-Identifier: GPL-2.0-only */
/* Buffered output. Printers add to @buf, and call output__step() now and then. */
#ifndef UTIL_BASE_OUTPUT_H
#define UTIL_BASE_OUTPUT_H

#include <unistd.h>

#include "util/base/buf.h"
#include "util/base/job-thread.h"

#define OUTPUT_BATCH (256 * KiB)

struct output {
	int fd;
	const char *name; /* for messages */
	bool colour;
	struct buf buf;

	/*
	 * For long output, the kernel's copying takes as long as the printing,
	 * so both go on at once.
	 */
	struct job_thread writer;
	struct buf outgoing;
};

#define OUTPUT_TO_STDOUT ((struct output){ .fd = STDOUT_FILENO, .name = "standard output" })

/* -EPIPE means that the reader has gone, which is nothing to report. */
int output__flush(struct output *out, struct error *err);
/* The slow part of output__step(). The failure of a write is given by the next call of either. */
int output__hand_over(struct output *out, struct error *err);
/* Adds one line, with its control characters escaped. */
void output__line(struct output *out, const char *fmt, ...) __printf(2, 3);
void output__exit(struct output *out);

static inline int output__step(struct output *out, struct error *err)
{
	return out->buf.len >= OUTPUT_BATCH || out->buf.failed ? output__hand_over(out, err) : 0;
}

#endif
