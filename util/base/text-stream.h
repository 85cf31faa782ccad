/* SPDX-License-Identifier: GPL-2.0-only */
/* Buffered text output. Printers append to @buf, and call text_stream__step() regularly. */
#ifndef UTIL_BASE_TEXT_STREAM_H
#define UTIL_BASE_TEXT_STREAM_H

#include <unistd.h>

#include "util/base/buf.h"
#include "util/base/job-thread.h"

#define TEXT_STREAM_BATCH (256 * KiB)

struct text_stream {
	int fd;
	const char *name; /* names the output in messages */
	bool colour;
	struct buf buf;

	/* write() takes as long as formatting, so a thread writes @outgoing while @buf fills. */
	struct job_thread writer;
	struct buf outgoing;
};

#define TEXT_STREAM_STDOUT ((struct text_stream){ .fd = STDOUT_FILENO, .name = "standard output" })

/* Writes all buffered text. -EPIPE means that the reader has exited, and should not be reported. */
int text_stream__flush(struct text_stream *out, struct error *err);
/*
 * The slow path of text_stream__step(): passes @out->buf to the writer thread. If that write fails,
 * the next hand-over or flush returns the error.
 */
int text_stream__hand_over(struct text_stream *out, struct error *err);
/* Appends one formatted line, with its control characters escaped. */
void text_stream__line(struct text_stream *out, const char *fmt, ...) __printf(2, 3);
void text_stream__exit(struct text_stream *out);

static inline int text_stream__step(struct text_stream *out, struct error *err)
{
	return out->buf.len >= TEXT_STREAM_BATCH || out->buf.failed ?
		       text_stream__hand_over(out, err) :
		       0;
}

#endif
