// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"

#define MEMORY_MAX (8 * MiB)

static const char *folder(void)
{
	const char *chosen = getenv("TMPDIR");

	return chosen && *chosen ? chosen : "/tmp";
}

static int create_file(struct spool *spool, struct error *err)
{
	char *path = text__printf("%s/perf-bpf-export-XXXXXX", folder());
	int code;

	if (!path)
		return error__nomem(err);
	spool->fd = mkostemp(path, O_CLOEXEC);
	code = errno;
	spool->has_file = spool->fd >= 0;
	if (spool->has_file)
		unlink(path);
	free(path);
	return spool->has_file ? 0 : error__sys(err, code, "cannot create a file in %s", folder());
}

static int spill(struct spool *spool, struct error *err)
{
	if (!spool->has_file && create_file(spool, err))
		return error__hint(err, "TMPDIR names another folder");
	vec__for_each(pos, &spool->waiting) {
		struct spool_run *run = *pos;
		const struct spool_extent extent = { spool->file_size, run->tail.len };
		int ret = file__write_all(spool->fd, run->tail.data, run->tail.len);

		if (ret) {
			error__sys(err, -ret, "cannot write to a file in %s", folder());
			return error__hint(err, "TMPDIR names another folder");
		}
		if (vec__append(&run->extents, extent))
			return error__nomem(err);
		spool->file_size += extent.size;
		buf__exit(&run->tail);
	}
	spool->waiting.nr = spool->in_memory = 0;
	return 0;
}

int spool__add(struct spool *spool, struct spool_run *run, const void *data, size_t size,
	       struct error *err)
{
	if (!run->tail.len && vec__append(&spool->waiting, run))
		return error__nomem(err);
	buf__add(&run->tail, data, size);
	if (run->tail.failed)
		return error__nomem(err);
	spool->in_memory += size;
	return spool->in_memory > MEMORY_MAX ? spill(spool, err) : 0;
}

int spool__read(struct spool *spool, const struct spool_run *run, spool_fn fn, void *arg,
		struct error *err)
{
	vec__for_each(extent, &run->extents) {
		char *room = buf__reserve(&spool->piece, extent->size);
		ssize_t got = room ? pread(spool->fd, room, extent->size, extent->offset) : 0;

		if (!room)
			return error__nomem(err);
		if (got != (ssize_t)extent->size)
			return error__sys(err, got < 0 ? errno : EIO,
					  "cannot read a file in %s back", folder());
		if (fn(room, extent->size, arg, err))
			return error__code(err);
	}
	return run->tail.len ? fn(run->tail.data, run->tail.len, arg, err) : 0;
}

void spool_run__exit(struct spool_run *run)
{
	vec__exit(&run->extents);
	buf__exit(&run->tail);
}

void spool__exit(struct spool *spool)
{
	if (spool->has_file)
		close(spool->fd);
	vec__exit(&spool->waiting);
	buf__exit(&spool->piece);
}
