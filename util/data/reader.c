// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/reader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/data/header-read.h"
#include "util/data/trailer.h"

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

/*
 * Handles the records in which a pipe carries attrs, features and annexes. Also consumes the data
 * that follows a TRACING_DATA or AUXTRACE record.
 */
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
			reader->features.bits |= 1ULL << feature;
			reader->features.places[feature].offset = offset;
			buf__truncate(&reader->features.of[feature], 0);
			buf__add(&reader->features.of[feature], cur.at, cur.left);
			if (reader->features.of[feature].failed)
				return error__nomem(err);
		}
		return 0;
	case PERF_RECORD_HEADER_TRACING_DATA:
		reader->features.places[HEADER_TRACING_DATA].offset = offset;
		return stream__take(&reader->stream, round_up((u64)cursor__u32(&cur), sizeof(u64)),
				    in_header ? &reader->features.of[HEADER_TRACING_DATA] : NULL,
				    err);
	case PERF_RECORD_HEADER_EVENT_TYPE:
		/*
		 * If the input can seek, annexes__read_closing() has read the annexes after the
		 * header.
		 */
		if ((in_header || !reader->input.size) &&
		    annexes__take_record(&reader->annexes, &reader->input, &record->header, offset))
			return error__nomem(err);
		return 0;
	case PERF_RECORD_AUXTRACE:
		return stream__take(&reader->stream, cursor__u64(&cur), NULL, err);
	default:
		return 0;
	}
}

/* Ends reading, and classifies the stream's result @ret as a normal end, damage or an error. */
static int end_reading(struct reader *reader, int ret, struct error *err)
{
	const struct stream *stream = &reader->stream;
	bool cut_short = !reader->is_pipe && !reader->unfinished &&
			 reader->header.data.size > reader->input.size - reader->header.data.offset;

	reader->ended = true;
	if (ret && ret != -ENODATA && ret != -EBADMSG)
		return ret;
	if (ret == -EBADMSG && reader->unfinished &&
	    trailer__starts_at(reader->input.fd, reader->features.places, stream->record_offset))
		return 0;
	if (ret != -EBADMSG && cut_short)
		data_input__damaged(
			&reader->input, stream->record_offset,
			"the file is cut short, at %" PRIu64 " of %" PRIu64 " bytes of records",
			reader->input.size - reader->header.data.offset, reader->header.data.size);
	else if (ret == -EBADMSG || (ret && !reader->unfinished))
		data_input__damaged(&reader->input, stream->record_offset, "%s", err->message);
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
	int ret = stream__init(&reader->stream, reader->input.fd, reader->header.size, UINT64_MAX,
			       err);
	const union perf_event *first = NULL;

	ret = ret ?: next_record(reader, &first, true, err);
	if (ret < 0)
		return ret;
	reader->held = ret ? first : NULL;
	if (!reader->events.list.nr)
		return data_input__give_up(&reader->input, reader->stream.record_offset,
					   "no event is described", err);
	if (reader->ended || !reader->input.size)
		return 0;
	return annexes__read_closing(&reader->annexes, &reader->input, err);
}

static int open_file(struct reader *reader, struct error *err)
{
	const struct perf_file_section *data = &reader->header.data;

	if (header__read_file(&reader->header, &reader->input, &reader->events, &reader->features,
			      &reader->annexes, err))
		return error__code(err);
	reader->unfinished = !data->size;
	return stream__init(&reader->stream, reader->input.fd, data->offset,
			    data->size ?: UINT64_MAX, err);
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

	if (fstat(reader->input.fd, &st))
		return error__sys(err, errno, "cannot read");
	if (S_ISDIR(st.st_mode))
		return refuse_directory(err);
	reader->modified = st.st_mtime;
	reader->input.size = S_ISREG(st.st_mode) ? st.st_size : 0;
	if (header__read_start(&reader->header, &reader->input, err))
		return error__code(err);
	reader->is_pipe = reader->header.size == sizeof(struct perf_pipe_header);
	ret = reader->is_pipe ? open_pipe(reader, err) : open_file(reader, err);
	if (!ret && reader__has_feature(reader, HEADER_DIR_FORMAT))
		return refuse_directory(err);
	return ret ?: read_features__apply(&reader->features, &reader->input, &reader->events, err);
}

int reader__open_fd(struct reader **reader, int fd, const char *name, struct error *err)
{
	*reader = calloc(1, sizeof(**reader));
	if (!*reader) {
		close(fd);
		return error__nomem(err);
	}
	pthread_mutex_init(&(*reader)->input.damage_lock, NULL);
	(*reader)->input.fd = fd;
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
		if (err->code == EACCES && !stat(path, &st) && st.st_uid != geteuid())
			error__hint(
				err,
				"only its owner may read a recording: use sudo, or 'sudo chown $USER %s'",
				path);
		return error__code(err);
	}
	/* A recording names files that we will parse, so another user's recording needs -f. */
	if (!force && !is_stdin && !fstat(fd, &st) && !file__has_trusted_owner(&st)) {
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
	read_features__exit(&reader->features);
	buf__exit(&reader->annexes.series);
	data_events__exit(&reader->events);
	file__close(&reader->input.fd);
	free(reader);
}
