// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/header-read.h"

#include <byteswap.h>
#include <string.h>
#include <unistd.h>

#include "util/data/feature-read.h"
#include "util/data/preamble.h"

#define PERF_DATA_MAGIC_V1 0x454c494646524550ULL /* "PERFFILE" */

/* Reads from where @fd stands. Returns how much it got before the end, or a negative errno. */
static ssize_t read_fully(int fd, void *data, size_t len, struct error *err)
{
	size_t done = 0;

	while (done < len) {
		ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)data + done, len - done));

		if (got < 0)
			return error__sys(err, errno, "cannot read");
		if (!got)
			break;
		done += got;
	}
	return done;
}

int reader__read_section(const struct reader *reader, struct perf_file_section section,
			 struct buf *buf, struct error *err)
{
	ssize_t len;

	buf__truncate(buf, 0);
	if (section.offset > reader->file_size || section.size > reader->file_size - section.offset)
		return -ERANGE;
	if (!buf__reserve(buf, section.size))
		return error__nomem(err);
	if (lseek(reader->fd, section.offset, SEEK_SET) < 0)
		return error__sys(err, errno, "cannot seek");
	len = read_fully(reader->fd, buf->data, section.size, err);
	if (len < 0)
		return len;
	buf__truncate(buf, len);
	return buf->len == section.size ? 0 : -ERANGE;
}

static int add_attrs(struct reader *reader, const struct buf *attrs, struct error *err)
{
	const size_t entry_size = reader->header.attr_size;
	const size_t attr_size = entry_size - sizeof(struct perf_file_section);
	/* No two events share IDs, so all of them together fit in the file. */
	u64 room = reader->file_size;
	struct buf ids = {};
	int ret = 0;

	for (size_t at = 0; !ret && entry_size <= attrs->len - at; at += entry_size) {
		struct perf_file_section section;

		memcpy(&section, attrs->data + at + attr_size, sizeof(section));
		buf__truncate(&ids, 0);
		ret = section.size > room ? -ERANGE :
					    reader__read_section(reader, section, &ids, err);
		if (ret == -ERANGE) {
			reader__damaged(reader, reader->header.attrs.offset + at + attr_size,
					"an event's IDs lie outside the file");
			ret = 0;
		}
		room -= ids.len;
		if (!ret && data_events__add(&reader->events, attrs->data + at, attr_size, ids.data,
					     ids.len / sizeof(u64)))
			ret = error__nomem(err);
	}
	buf__exit(&ids);
	return ret;
}

static int read_attrs(struct reader *reader, struct error *err)
{
	const struct perf_file_header *header = &reader->header;
	struct buf attrs = {};
	int ret;

	if (header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof(struct perf_file_section) ||
	    header->attrs.size < header->attr_size || header->attrs.size % header->attr_size)
		return reader__give_up(reader, offsetof(struct perf_file_header, attr_size),
				       "the sizes of the list of events make no sense", err);
	ret = reader__read_section(reader, header->attrs, &attrs, err);
	if (ret == -ERANGE)
		ret = reader__give_up(reader, offsetof(struct perf_file_header, attrs),
				      "the list of events lies outside the file", err);
	ret = ret ?: add_attrs(reader, &attrs, err);
	buf__exit(&attrs);
	return ret;
}

/* A recorder of ours that was killed has left an index of the features that it knew first. */
static int load_early_features(struct reader *reader, struct error *err)
{
	const u64 offset = sizeof(reader->header);
	struct early_index index;

	if (pread(reader->fd, &index, sizeof(index), offset) != sizeof(index) ||
	    index.magic != EARLY_INDEX_MAGIC)
		return 0;
	return reader__load_features(reader, (u64[4]){ index.features }, offset + sizeof(index),
				     err);
}

static int open_file(struct reader *reader, struct error *err)
{
	struct perf_file_header *header = &reader->header;
	const struct perf_file_section *data = &header->data;
	const size_t rest = sizeof(*header) - sizeof(struct perf_pipe_header);
	ssize_t len;
	int ret;

	if (!reader->file_size) {
		error__set(err, ESPIPE, "a recording in file form cannot be read from a pipe");
		return error__hint(err, "give its path to -i, or record with -o -");
	}
	len = read_fully(reader->fd, &header->attr_size, rest, err);
	if (len < 0)
		return len;
	if ((size_t)len < rest)
		return reader__give_up(reader, reader->file_size, "the file ends within its header",
				       err);
	ret = read_attrs(reader, err);
	if (ret)
		return ret;
	if (data->offset < sizeof(*header) || data->offset > reader->file_size)
		return reader__give_up(reader, offsetof(struct perf_file_header, data),
				       "the records lie outside the file", err);

	reader->unfinished = !data->size;
	/* A file that ends among its records is reported when they have been read. */
	if (data->size && data->size <= reader->file_size - data->offset)
		ret = reader__load_features(reader, header->features, data->offset + data->size,
					    err);
	else
		ret = load_early_features(reader, err);
	if (ret)
		return ret;
	if (lseek(reader->fd, data->offset, SEEK_SET) < 0)
		return error__sys(err, errno, "cannot seek");
	return stream__init(&reader->stream, reader->fd, data->offset, data->size ?: UINT64_MAX,
			    err);
}

int reader__read_header(struct reader *reader, struct error *err)
{
	struct perf_file_header *header = &reader->header;
	ssize_t len = read_fully(reader->fd, header, sizeof(struct perf_pipe_header), err);

	if (len <= 0)
		return len ?: error__set(err, ENODATA, "it is empty");
	if (header->magic == bswap_64(PERF_DATA_MAGIC))
		return error__set(err, ENOTSUP, "big-endian recordings cannot be read");
	if (header->magic == PERF_DATA_MAGIC_V1)
		return error__set(err, ENOTSUP,
				  "the first perf.data format, PERFFILE, cannot be read");
	if (header->magic != PERF_DATA_MAGIC)
		return error__set(err, EINVAL, "not a perf.data file");
	if (header->size == sizeof(struct perf_pipe_header))
		return 0;
	if (header->size < sizeof(*header))
		return reader__give_up(reader, offsetof(struct perf_file_header, size),
				       "the header's size makes no sense", err);
	return open_file(reader, err);
}
