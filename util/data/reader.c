// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/reader.h"

#include <byteswap.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include <event-parse.h>

#include "util/base/file.h"
#include "util/data/cursor.h"
#include "util/data/feature-read.h"
#include "util/data/preamble.h"

#define PERF_DATA_MAGIC_V1 0x454c494646524550ULL /* "PERFFILE" */

void reader__damaged(struct reader *reader, u64 offset, const char *fmt, ...)
{
	char what[512];
	va_list args;

	va_start(args, fmt);
	vsnprintf(what, sizeof(what), fmt, args);
	va_end(args);
	pthread_mutex_lock(&reader->damage_lock);
	if (!reader->damage.code || offset < reader->damage_offset) {
		reader->damage_offset = offset;
		error__format(&reader->damage, EBADMSG, false,
			      "damaged at offset %" PRIu64 " (%#" PRIx64 "): %s", offset, offset,
			      what);
	}
	pthread_mutex_unlock(&reader->damage_lock);
}

/* For damage that leaves nothing to read. */
static int give_up(struct reader *reader, u64 offset, const char *what, struct error *err)
{
	reader__damaged(reader, offset, "%s", what);
	*err = reader->damage;
	return error__code(err);
}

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
		return give_up(reader, offsetof(struct perf_file_header, attr_size),
			       "the sizes of the list of events make no sense", err);
	ret = reader__read_section(reader, header->attrs, &attrs, err);
	if (ret == -ERANGE)
		ret = give_up(reader, offsetof(struct perf_file_header, attrs),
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
		return give_up(reader, reader->file_size, "the file ends within its header", err);
	ret = read_attrs(reader, err);
	if (ret)
		return ret;
	if (data->offset < sizeof(*header) || data->offset > reader->file_size)
		return give_up(reader, offsetof(struct perf_file_header, data),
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

static int take_attr_record(struct reader *reader, struct cursor *cur, struct error *err)
{
	struct cursor start = *cur;
	const void *attr;
	u32 size;

	cursor__u32(&start);
	size = cursor__u32(&start) ?: PERF_ATTR_SIZE_VER0;
	attr = cursor__take(cur, size);
	if (!attr || size < PERF_ATTR_SIZE_VER0)
		return error__set(err, EBADMSG, "an event's description has a size of %u", size);
	if (data_events__add(&reader->events, attr, size, cur->at, cur->left / sizeof(u64)))
		return error__nomem(err);
	return 0;
}

/* Takes what a file has in its header and a pipe in records, and skips what trails a record. */
static int take_user_record(struct reader *reader, const union perf_event *record, bool in_header,
			    struct error *err)
{
	struct cursor cur =
		cursor__new(&record->header + 1, record->header.size - sizeof(record->header));
	u64 offset = reader->stream.record_offset, feature;

	switch (record->header.type) {
	case PERF_RECORD_HEADER_ATTR:
		if (in_header)
			return take_attr_record(reader, &cur, err);
		return error__set(err, EBADMSG, "an event is described after the first records");
	case PERF_RECORD_HEADER_FEATURE:
		feature = cursor__u64(&cur);
		if (in_header && feature < HEADER_LAST_FEATURE) {
			reader->feature_bits |= 1ULL << feature;
			reader->feature_places[feature].offset = offset;
			buf__truncate(&reader->features[feature], 0);
			buf__add(&reader->features[feature], cur.at, cur.left);
			if (reader->features[feature].failed)
				return error__nomem(err);
		}
		return 0;
	case PERF_RECORD_HEADER_TRACING_DATA:
		reader->feature_places[HEADER_TRACING_DATA].offset = offset;
		return stream__take(&reader->stream, round_up((u64)cursor__u32(&cur), sizeof(u64)),
				    in_header ? &reader->features[HEADER_TRACING_DATA] : NULL, err);
	case PERF_RECORD_AUXTRACE:
		return stream__take(&reader->stream, cursor__u64(&cur), NULL, err);
	default:
		return 0;
	}
}

/* Decides what it means that the stream has stopped with @ret. */
static int end_reading(struct reader *reader, int ret, struct error *err)
{
	const struct stream *stream = &reader->stream;
	bool cut_short = !reader->is_pipe && !reader->unfinished &&
			 reader->header.data.size > reader->file_size - reader->header.data.offset;

	reader->ended = true;
	if (ret && ret != -ENODATA && ret != -EBADMSG)
		return ret;
	if (ret != -EBADMSG && cut_short)
		reader__damaged(
			reader, stream->record_offset,
			"the file is cut short, at %" PRIu64 " of %" PRIu64 " bytes of records",
			reader->file_size - reader->header.data.offset, reader->header.data.size);
	else if (ret == -EBADMSG || (ret && !reader->unfinished))
		reader__damaged(reader, stream->record_offset, "%s", err->message);
	return 0;
}

static inline int next_record(struct reader *reader, const union perf_event **record,
			      bool in_header, struct error *err)
{
	while (!reader->ended) {
		int ret = stream__next(&reader->stream, record, err);
		u32 type;

		if (ret <= 0)
			return end_reading(reader, ret, err);
		type = (*record)->header.type;
		reader->nr_records[0]++;
		if (type < PERF_RECORD_HEADER_MAX)
			reader->nr_records[type]++;
		if (type < PERF_RECORD_USER_TYPE_START || type == PERF_RECORD_FINISHED_ROUND ||
		    type == PERF_RECORD_HEADER_BUILD_ID)
			return 1;
		ret = take_user_record(reader, *record, in_header, err);
		if (ret)
			return end_reading(reader, ret, err);
	}
	return 0;
}

int reader__next(struct reader *reader, struct record *record, struct error *err)
{
	int ret = 1;

	if (reader->held)
		record->data = reader->held;
	else
		ret = next_record(reader, &record->data, false, err);
	reader->held = NULL;
	record->offset = reader->stream.record_offset;
	return ret;
}

static int open_pipe(struct reader *reader, struct error *err)
{
	int ret = stream__init(&reader->stream, reader->fd, reader->header.size, UINT64_MAX, err);
	const union perf_event *first = NULL;

	reader->is_pipe = true;
	ret = ret ?: next_record(reader, &first, true, err);
	if (ret < 0)
		return ret;
	reader->held = ret ? first : NULL;
	if (!reader->events.list.nr)
		return give_up(reader, reader->stream.record_offset, "no event is described", err);
	return 0;
}

static int read_header(struct reader *reader, struct error *err)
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
		return open_pipe(reader, err);
	if (header->size < sizeof(*header))
		return give_up(reader, offsetof(struct perf_file_header, size),
			       "the header's size makes no sense", err);
	return open_file(reader, err);
}

static int refuse_directory(struct error *err)
{
	error__set(err, EISDIR,
		   "directory recordings (perf record --threads or --kcore) cannot be read");
	return error__hint(err, "'perf inject -i DIRECTORY -o FILE' makes a file of one");
}

static int start(struct reader *reader, struct error *err)
{
	struct stat st;
	int ret;

	if (fstat(reader->fd, &st))
		return error__sys(err, errno, "cannot read");
	if (S_ISDIR(st.st_mode))
		return refuse_directory(err);
	reader->modified = st.st_mtime;
	reader->file_size = S_ISREG(st.st_mode) ? st.st_size : 0;
	ret = read_header(reader, err);
	if (!ret && reader__has_feature(reader, HEADER_DIR_FORMAT))
		return refuse_directory(err);
	return ret ?: reader__apply_features(reader, err);
}

int reader__open_fd(struct reader **reader, int fd, const char *name, struct error *err)
{
	*reader = calloc(1, sizeof(**reader));
	if (!*reader) {
		close(fd);
		return error__nomem(err);
	}
	pthread_mutex_init(&(*reader)->damage_lock, NULL);
	(*reader)->fd = fd;
	(*reader)->name = name;
	if (!start(*reader, err))
		return 0;
	reader__close(*reader);
	*reader = NULL;
	return error__prefix(err, "%s", name);
}

int reader__open(struct reader **reader, const char *path, bool force, struct error *err)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_RDONLY | O_CLOEXEC);
	struct stat st;

	*reader = NULL;
	if (fd < 0) {
		error__sys(err, errno, "cannot open %s", path);
		if (err->code == ENOENT && strcmp(path, PERF_DATA_DEFAULT) == 0)
			error__hint(err,
				    "run 'perf bpf record' first, or name a recording with -i");
		return error__code(err);
	}
	/* A recording names files for us to parse, so another user's takes a decision. */
	if (!force && !is_stdin && !fstat(fd, &st) && st.st_uid && st.st_uid != geteuid()) {
		close(fd);
		error__set(err, EPERM, "%s belongs to neither you nor root", path);
		return error__hint(err, "-f reads it anyway");
	}
	return reader__open_fd(reader, fd, is_stdin ? "standard input" : path, err);
}

void reader__close(struct reader *reader)
{
	if (!reader)
		return;
	stream__exit(&reader->stream);
	for (size_t i = 0; i < ARRAY_SIZE(reader->features); i++)
		buf__exit(&reader->features[i]);
	data_events__exit(&reader->events);
	tep_free(reader->tep);
	file__close(&reader->fd);
	free(reader);
}
