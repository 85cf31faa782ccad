// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/text-stream.h"

#include <stdarg.h>
#include <stdlib.h>

#include "util/base/file.h"
#include "util/base/text.h"

static int write_buf(const struct text_stream *out, struct buf *buf, struct error *err)
{
	int ret;

	if (buf->failed)
		return error__nomem(err);
	ret = file__write_all(out->fd, buf->data, buf->len);
	buf__truncate(buf, 0);
	return ret ? error__sys(err, -ret, "cannot write to %s", out->name) : 0;
}

static int write_outgoing(void *arg, struct error *err)
{
	struct text_stream *out = arg;

	return write_buf(out, &out->outgoing, err);
}

int text_stream__flush(struct text_stream *out, struct error *err)
{
	return job_thread__wait(&out->writer, err) ?: write_buf(out, &out->buf, err);
}

int text_stream__hand_over(struct text_stream *out, struct error *err)
{
	struct buf full = out->buf;

	if (job_thread__wait(&out->writer, err))
		return error__code(err);
	if (full.failed)
		return error__nomem(err);
	out->buf = out->outgoing;
	out->outgoing = full;
	job_thread__start(&out->writer, write_outgoing, out);
	return 0;
}

void text_stream__line(struct text_stream *out, const char *fmt, ...)
{
	va_list args;
	char *line;

	va_start(args, fmt);
	line = text__escape_formatted(fmt, args);
	va_end(args);
	out->buf.failed |= !line;
	buf__printf(&out->buf, "%s\n", line ?: "");
	free(line);
}

void text_stream__exit(struct text_stream *out)
{
	job_thread__exit(&out->writer);
	buf__exit(&out->outgoing);
	buf__exit(&out->buf);
}
