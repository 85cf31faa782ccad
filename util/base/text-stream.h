/* SPDX-License-Identifier: GPL-2.0-only */
/* Buffered text. Printers add to @buf, and call text_stream__step() now and then. */
#ifndef UTIL_BASE_TEXT_STREAM_H
#define UTIL_BASE_TEXT_STREAM_H

#include <unistd.h>

#include "util/base/buf.h"
#include "util/base/job-thread.h"

#define TEXT_STREAM_BATCH (256 * KiB)

struct text_stream {
	int fd;
	const char *name; /* for messages */
	bool colour;
	struct buf buf;

	/*
	 * For long text, the kernel's copying takes as long as the printing,
	 * so both go on at once.
	 */
	struct job_thread writer;
	struct buf outgoing;
};

#define TEXT_STREAM_STDOUT ((struct text_stream){ .fd = STDOUT_FILENO, .name = "standard output" })

/* -EPIPE means that the reader has gone, which is nothing to report. */
int text_stream__flush(struct text_stream *out, struct error *err);
/* The slow part of text_stream__step(). The failure of a write is given by the next call of either.
 */
int text_stream__hand_over(struct text_stream *out, struct error *err);
/* Adds one line, with its control characters escaped. */
void text_stream__line(struct text_stream *out, const char *fmt, ...) __printf(2, 3);
void text_stream__exit(struct text_stream *out);

static inline int text_stream__step(struct text_stream *out, struct error *err)
{
	return out->buf.len >= TEXT_STREAM_BATCH || out->buf.failed ?
		       text_stream__hand_over(out, err) :
		       0;
}

#endif
