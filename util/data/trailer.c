// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/trailer.h"

#include <string.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/data/annex.h"
#include "util/data/preamble.h"

static int write_at(int fd, u64 offset, const void *data, size_t len)
{
	return lseek(fd, offset, SEEK_SET) < 0 ? -errno : file__write_all(fd, data, len);
}

static int point_at_annexes(int fd, struct perf_file_section late)
{
	return write_at(fd, ANNEX_INDEX_OFFSET + offsetof(struct annex_index, late), &late,
			sizeof(late));
}

s64 trailer__write(int fd, const struct unfinished_file *file, u64 end,
		   const struct feature_sections *late)
{
	struct perf_file_section places[HEADER_LAST_FEATURE];
	struct perf_file_header header = file->header;
	struct perf_file_section annexes;
	struct buf trailer = {};
	u64 size = end;
	int ret;

	memcpy(places, file->early, sizeof(places));
	for (int id = 0; id < HEADER_LAST_FEATURE; id++)
		size += places[id].size || late->of[id].len ? sizeof(*places) : 0;
	for (int id = 0; id < HEADER_LAST_FEATURE; id++) {
		if (late->of[id].len)
			places[id] = (struct perf_file_section){ size, late->of[id].len };
		size += late->of[id].len;
	}
	memset(header.features, 0, sizeof(header.features));
	header.features[0] = feature_index__add(&trailer, places);
	header.data.size = end - header.data.offset;
	for (int id = 0; id < HEADER_LAST_FEATURE; id++)
		buf__add(&trailer, late->of[id].data, late->of[id].len);
	annexes = (struct perf_file_section){ size, late->annexes.len };
	size += annexes.size;

	ret = trailer.failed || feature_sections__failed(late) ? -ENOMEM : 0;
	/* An earlier attempt may have left annexes that are about to be overwritten. */
	if (!ret && annexes.size)
		ret = point_at_annexes(fd, (struct perf_file_section){});
	ret = ret ?: write_at(fd, end, trailer.data, trailer.len);
	ret = ret ?: write_at(fd, annexes.offset, late->annexes.data, annexes.size);
	if (!ret && annexes.size)
		ret = point_at_annexes(fd, annexes);
	/* Remove anything that a failed write left, and release the reserved space. */
	if (!ret && ftruncate(fd, size))
		ret = -errno;
	/* Write the header last, because it is what marks the file as finished. */
	ret = ret ?: write_at(fd, 0, &header, sizeof(header));
	if (ret && annexes.size)
		point_at_annexes(fd, (struct perf_file_section){});
	if (ret && ftruncate(fd, end))
		ret = -errno;
	buf__exit(&trailer);
	return ret ?: (s64)size;
}

/*
 * The index starts with the offset of a section, which is either an early one or the one right
 * after the index. No record starts like that, since its size would be 0.
 */
bool trailer__starts_at(int fd, const struct perf_file_section early[HEADER_LAST_FEATURE],
			u64 offset)
{
	u64 first;

	if (pread(fd, &first, sizeof(first), offset) != sizeof(first))
		return false;
	for (int id = 0; id < HEADER_LAST_FEATURE; id++) {
		if ((early[id].size && first == early[id].offset) ||
		    first == offset + (id + 1) * sizeof(*early))
			return true;
	}
	return false;
}
