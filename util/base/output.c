// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/output.h"

#include "util/base/file.h"

int output__flush(struct output *out, struct error *err)
{
	int ret;

	if (out->buf.failed)
		return error__nomem(err);
	ret = file__write_all(out->fd, out->buf.data, out->buf.len);
	buf__truncate(&out->buf, 0);
	return ret ? error__sys(err, -ret, "cannot write to %s", out->name) : 0;
}

void output__exit(struct output *out)
{
	buf__exit(&out->buf);
}
