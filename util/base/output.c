// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/output.h"

#include <stdarg.h>
#include <stdlib.h>

#include "util/base/file.h"
#include "util/base/text.h"

int output__flush(struct output *out, struct error *err)
{
	int ret;

	if (out->buf.failed)
		return error__nomem(err);
	ret = file__write_all(out->fd, out->buf.data, out->buf.len);
	buf__truncate(&out->buf, 0);
	return ret ? error__sys(err, -ret, "cannot write to %s", out->name) : 0;
}

void output__line(struct output *out, const char *fmt, ...)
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

void output__exit(struct output *out)
{
	buf__exit(&out->buf);
}
