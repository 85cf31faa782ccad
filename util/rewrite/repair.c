// SPDX-License-Identifier: GPL-2.0-only
#include "util/rewrite/repair.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/text.h"
#include "util/data/reader.h"
#include "util/data/trailer.h"

struct repair {
	struct reader *reader;
	struct feature_sections late;
	struct hash_map listed; /* the names already in the HEADER_BUILD_ID section */
	u64 end;		/* the offset just past the last whole record */
	u64 samples;		/* those before @end */
};

static int list_build_id(struct repair *repair, const struct perf_record_mmap2 *map)
{
	const size_t fixed = offsetof(struct perf_record_mmap2, filename);
	const char *name = map->filename;
	bool added;

	if (map->header.type != PERF_RECORD_MMAP2 || map->header.size <= fixed ||
	    !(map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) ||
	    map->build_id_size > sizeof(map->build_id) ||
	    !memchr(name, '\0', min(map->header.size - fixed, sizeof(map->filename))))
		return 0;
	if (text__after(name, KERNEL_DSO_NAME))
		name = KERNEL_DSO_NAME;
	if (!hash_map__findnew(&repair->listed, name, strlen(name), 0, &added))
		return -ENOMEM;
	if (added)
		feature__add_build_id(&repair->late.of[HEADER_BUILD_ID], name,
				      map->header.misc & PERF_RECORD_MISC_CPUMODE_MASK,
				      map->build_id, map->build_id_size);
	return 0;
}

/* After a power loss, a file can have zeroes in place of its last records. */
static bool only_zeroes_follow(const struct repair *repair)
{
	char block[4096];
	ssize_t len;

	for (u64 at = repair->reader->stream.record_offset;
	     (len = pread(repair->reader->input.fd, block, sizeof(block), at)) > 0; at += len) {
		if (block[0] || memcmp(block, block + 1, len - 1) != 0)
			return false;
	}
	return len == 0;
}

static int read_records(struct repair *repair, struct error *err)
{
	struct reader *reader = repair->reader;
	struct record record;
	int ret;

	/* A compressed record that ends within a record is cut too, with the samples in it. */
	do {
		const u64 samples = reader->nr_records[PERF_RECORD_SAMPLE];

		ret = reader__next(reader, &record, err);
		if (repair->end != reader->stream.boundary)
			repair->samples = samples;
		repair->end = reader->stream.boundary;
		if (ret > 0 && list_build_id(repair, &record.data->mmap2))
			return error__nomem(err);
	} while (ret > 0);
	if (ret || !reader->input.damage.code || (reader->unfinished && only_zeroes_follow(repair)))
		return ret;
	*err = reader->input.damage;
	return error__hint(
		err, "it is left as it is; 'perf bpf script' and 'report' show what can be read");
}

static int check_repairable(const struct repair *repair, struct error *err)
{
	const struct reader *reader = repair->reader;

	if (repair->end <= reader->header.data.offset)
		return error__set(err, ENODATA, "it holds no records");
	vec__for_each(event, &reader->events.list) {
		if ((*event)->attr.type == PERF_TYPE_TRACEPOINT &&
		    !reader__has_feature(reader, HEADER_TRACING_DATA))
			return error__set(
				err, ENODATA,
				"its recorder never wrote the formats of its tracepoints");
	}
	return 0;
}

static int finish(struct repair *repair, struct error *err)
{
	const struct reader *reader = repair->reader;
	const struct annexes *annexes = &reader->annexes;
	struct unfinished_file file = { .header = reader->header };
	char same_file[32];
	s64 ret;
	int fd;

	memcpy(file.early, reader->features.places, sizeof(file.early));
	/* The recorder may have written its maps and names before it was killed. */
	buf__add(&repair->late.annexes,
		 buf__text(&annexes->series) + annexes->series.len - annexes->late_size,
		 annexes->late_size);
	snprintf(same_file, sizeof(same_file), "/proc/self/fd/%d", reader->input.fd);
	fd = open(same_file, O_WRONLY | O_CLOEXEC);
	ret = fd < 0 ? -errno : trailer__write(fd, &file, repair->end, &repair->late);
	if (fd >= 0 && close(fd) && ret >= 0)
		ret = -errno;
	return ret < 0 ? error__sys(err, -ret, "cannot write it") : 0;
}

int repair__file(const char *path, bool force, struct repair_result *result, struct error *err)
{
	struct repair repair = {};
	struct reader *reader;
	int ret = reader__open(&reader, path, force, err);

	if (ret)
		return ret;
	repair.reader = reader;
	if (reader->is_pipe) {
		ret = error__set(err, EINVAL, "%s is in pipe form, which needs no finishing", path);
	} else if (flock(reader->input.fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
		ret = error__set(err, EBUSY, "%s is still being recorded", path);
	} else if (read_records(&repair, err) ||
		   (reader->unfinished &&
		    (check_repairable(&repair, err) || finish(&repair, err)))) {
		ret = error__prefix(err, "%s", path);
	}
	*result = (struct repair_result){
		.was_whole = !reader->unfinished,
		.samples = repair.samples,
		.cut = reader->input.size - min(reader->input.size, repair.end),
	};
	feature_sections__exit(&repair.late);
	hash_map__exit(&repair.listed);
	reader__close(reader);
	return ret;
}
