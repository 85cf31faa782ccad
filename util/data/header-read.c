// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/header-read.h"

#include <byteswap.h>
#include <string.h>
#include <unistd.h>

#include "util/data/preamble.h"

#define PERF_DATA_MAGIC_V1 0x454c494646524550ULL /* "PERFFILE" */

static int add_attrs(const struct perf_file_header *header, struct data_input *input,
		     struct data_events *events, const struct buf *attrs, struct error *err)
{
	const size_t entry_size = header->attr_size;
	const size_t attr_size = entry_size - sizeof(struct perf_file_section);
	/* No two events share IDs, so all ID sections together cannot exceed the file's size. */
	u64 room = input->size;
	struct buf ids = {};
	int ret = 0;

	for (size_t at = 0; !ret && entry_size <= attrs->len - at; at += entry_size) {
		struct perf_file_section section;

		memcpy(&section, attrs->data + at + attr_size, sizeof(section));
		buf__truncate(&ids, 0);
		ret = section.size > room ? -ERANGE :
					    data_input__read_section(input, section, &ids, err);
		if (ret == -ERANGE) {
			data_input__damaged(input, header->attrs.offset + at + attr_size,
					    "an event's IDs lie outside the file");
			ret = 0;
		}
		room -= ids.len;
		if (!ret && data_events__add(events, attrs->data + at, attr_size, ids.data,
					     ids.len / sizeof(u64)))
			ret = error__nomem(err);
	}
	buf__exit(&ids);
	return ret;
}

static int read_attrs(const struct perf_file_header *header, struct data_input *input,
		      struct data_events *events, struct error *err)
{
	struct buf attrs = {};
	int ret;

	if (header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof(struct perf_file_section) ||
	    header->attrs.size < header->attr_size || header->attrs.size % header->attr_size)
		return data_input__give_up(input, offsetof(struct perf_file_header, attr_size),
					   "the sizes of the list of events make no sense", err);
	ret = data_input__read_section(input, header->attrs, &attrs, err);
	if (ret == -ERANGE)
		ret = data_input__give_up(input, offsetof(struct perf_file_header, attrs),
					  "the list of events lies outside the file", err);
	ret = ret ?: add_attrs(header, input, events, &attrs, err);
	buf__exit(&attrs);
	return ret;
}

/* Loads the features in struct early_index, for a file whose recorder was killed. */
static int load_early_features(struct data_input *input, struct read_features *features,
			       struct error *err)
{
	const u64 offset = sizeof(struct perf_file_header);
	struct early_index index;

	if (pread(input->fd, &index, sizeof(index), offset) != sizeof(index) ||
	    index.magic != EARLY_INDEX_MAGIC)
		return 0;
	return read_features__load(features, input, index.features, offset + sizeof(index), err);
}

int header__read_file(struct perf_file_header *header, struct data_input *input,
		      struct data_events *events, struct read_features *features,
		      struct annexes *annexes, struct error *err)
{
	const struct perf_file_section *data = &header->data;
	const size_t rest = sizeof(*header) - sizeof(struct perf_pipe_header);
	ssize_t len;
	int ret;

	if (!input->size) {
		error__set(err, ESPIPE, "a recording in file form cannot be read from a pipe");
		return error__hint(err, "give its path to -i, or record with -o -");
	}
	len = data_input__read(input, &header->attr_size, rest, err);
	if (len < 0)
		return len;
	if ((size_t)len < rest)
		return data_input__give_up(input, input->size, "the file ends within its header",
					   err);
	ret = read_attrs(header, input, events, err);
	if (ret)
		return ret;
	if (data->offset < sizeof(*header) || data->offset > input->size)
		return data_input__give_up(input, offsetof(struct perf_file_header, data),
					   "the records lie outside the file", err);

	/* A file that is truncated within its records is reported after they have been read. */
	if (data->size && data->size <= input->size - data->offset)
		ret = read_features__load(features, input, header->features[0],
					  data->offset + data->size, err);
	else
		ret = load_early_features(input, features, err);
	/* Skip the annexes of such a file, so that the truncation is the damage reported. */
	if (!ret && data->size <= input->size - data->offset)
		ret = annexes__read_file(annexes, input, err);
	if (ret)
		return ret;
	if (lseek(input->fd, data->offset, SEEK_SET) < 0)
		return error__sys(err, errno, "cannot seek");
	return 0;
}

int header__read_start(struct perf_file_header *header, struct data_input *input, struct error *err)
{
	ssize_t len = data_input__read(input, header, sizeof(struct perf_pipe_header), err);

	if (len <= 0)
		return len ?: error__set(err, ENODATA, "it is empty");
	if (header->magic == bswap_64(PERF_DATA_MAGIC))
		return error__set(err, ENOTSUP, "big-endian recordings cannot be read");
	if (header->magic == PERF_DATA_MAGIC_V1)
		return error__set(err, ENOTSUP,
				  "the first perf.data format, PERFFILE, cannot be read");
	if (header->magic != PERF_DATA_MAGIC)
		return error__set(err, EINVAL, "not a perf.data file");
	if (header->size != sizeof(struct perf_pipe_header) && header->size < sizeof(*header))
		return data_input__give_up(input, offsetof(struct perf_file_header, size),
					   "the header's size makes no sense", err);
	return 0;
}
