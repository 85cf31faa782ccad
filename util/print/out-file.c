// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/out-file.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>

#include "util/base/file.h"
#include "util/data/format.h"

static bool is_recording(const char *path)
{
	int fd = file__open_regular(path);
	u64 magic = 0;
	bool found = fd >= 0 && read(fd, &magic, sizeof(magic)) > 0 && magic == PERF_DATA_MAGIC;

	file__close(&fd);
	return found;
}

/* Returns 0 if @path is writable, or else the errno that writing would fail with. */
static int why_unwritable(const char *path)
{
	struct stat st;
	char *copy;
	int code;

	if (!stat(path, &st))
		return S_ISDIR(st.st_mode) ? EISDIR : access(path, W_OK) ? errno : 0;
	if (errno != ENOENT || !*path)
		return errno;
	copy = strdup(path);
	code = !copy || access(dirname(copy), W_OK) ? errno : 0;
	free(copy);
	return code;
}

int out_file__check(const char *path, struct error *err)
{
	int code;

	if (strcmp(path, "-") == 0)
		return 0;
	if (is_recording(path))
		return error__set(err, EEXIST, "%s is a recording, and would be overwritten", path);
	code = why_unwritable(path);
	return code ? error__sys(err, code, "cannot create %s", path) : 0;
}

int out_file__open(struct text_stream *out, const char *path, struct error *err)
{
	*out = TEXT_STREAM_STDOUT;
	if (strcmp(path, "-") == 0)
		return 0;
	out->name = path;
	out->fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	return out->fd < 0 ? error__sys(err, errno, "cannot create %s", path) : 0;
}

int out_file__close(struct text_stream *out, int ret, struct error *err)
{
	const char *name = out->name;
	const int fd = out->fd;

	ret = ret ?: text_stream__flush(out, err);
	text_stream__exit(out);
	if (fd != STDOUT_FILENO && close(fd) && !ret)
		return error__sys(err, errno, "cannot write to %s", name);
	return ret;
}
