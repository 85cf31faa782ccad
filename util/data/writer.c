// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/writer.h"

#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/base/interrupt.h"
#include "util/base/log.h"
#include "util/data/annex.h"
#include "util/data/compress.h"
#include "util/data/preamble.h"

#define GATHER_SIZE  (64 * KiB)
#define RESERVE_STEP (4 * MiB)
/* Space reserved for the lost-sample counts, the feature index and a few hundred build IDs. */
#define TRAILER_ROOM (64 * KiB)

int writer__open(struct writer *writer, const struct writer_opts *opts, struct error *err)
{
	*writer = (struct writer){ .opts = *opts };
	if (data_file__open(&writer->out, opts->path, err))
		return error__code(err);
	if (opts->compression)
		writer->compressor = compressor__new(opts->compression);
	return opts->compression && !writer->compressor ? error__nomem(err) : 0;
}

void writer__open_queued(struct writer *writer, int fd)
{
	*writer = (struct writer){ .opts.path = "-",
				   .out = { .path = "-", .fd = fd, .stream = true },
				   .queues = true };
	fcntl(fd, F_SETFL, O_NONBLOCK);
}

void writer__send(struct writer *writer)
{
	struct buf *queue = &writer->queue;
	ssize_t done;

	if (writer->failed || !writer__backlog(writer))
		return;
	done = write(writer->out.fd, queue->data + writer->sent, writer__backlog(writer));
	if (done < 0) {
		writer->failed = errno == EAGAIN ? 0 : errno;
		return;
	}
	writer->sent += done;
	if (writer->sent < writer__backlog(writer))
		return;
	memmove(queue->data, queue->data + writer->sent, writer__backlog(writer));
	buf__truncate(queue, writer__backlog(writer));
	writer->sent = 0;
}

static int enqueue(struct writer *writer, const char *data, size_t len)
{
	buf__add(&writer->queue, data, len);
	writer__send(writer);
	return writer->queue.failed ? -ENOMEM : -writer->failed;
}

/*
 * Records are written straight from the ring buffer. In newer kernels, a file system that pins the
 * source pages, such as 9p, fails with EFAULT on a ring buffer's pages. It then gets a copy.
 */
static int write_or_copy(struct writer *writer, const char *data, size_t len)
{
	ssize_t result = RETRY_UNLESS_INTERRUPTED(write(writer->out.fd, data, len));
	size_t done = max_t(ssize_t, result, 0);

	if (result < 0 && errno != EFAULT)
		return -errno;
	if (done == len)
		return 0;
	buf__truncate(&writer->copy, 0);
	buf__add(&writer->copy, data + done, len - done);
	if (writer->copy.failed)
		return -ENOMEM;
	return file__write_all(writer->out.fd, writer->copy.data, writer->copy.len);
}

static void write_out(struct writer *writer, const void *data, size_t len)
{
	if (writer->failed || !len)
		return;
	writer->failed = -(writer->queues ? enqueue : write_or_copy)(writer, data, len);
	if (!writer->failed)
		writer->size += len;
}

static void write_records(struct writer *writer, const void *records, size_t len)
{
	writer->raw_size += len;
	if (!writer->compressor) {
		write_out(writer, records, len);
		return;
	}
	buf__truncate(&writer->packed, 0);
	compressor__pack(writer->compressor, records, len, &writer->packed);
	if (writer->packed.failed)
		writer->failed = ENOMEM;
	write_out(writer, writer->packed.data, writer->packed.len);
}

void writer__flush(struct writer *writer)
{
	if (writer->pending.failed)
		writer->failed = ENOMEM;
	write_records(writer, writer->pending.data, writer->pending.len);
	buf__truncate(&writer->pending, 0);
}

/* Reserves disk space for a file of @size bytes, or for as much of that as is available. */
static void reserve(struct writer *writer, u64 size)
{
	u64 step = RESERVE_STEP;
	struct rlimit limit;

	if (size <= writer->reserved || getrlimit(RLIMIT_FSIZE, &limit))
		return;
	while (writer->reserved < size && step >= 4 * KiB) {
		int code = writer->reserved + step > limit.rlim_cur ? EFBIG : 0;

		if (!code && fallocate(writer->out.fd, FALLOC_FL_KEEP_SIZE, writer->reserved, step))
			code = errno;
		/* Ignore other errors, so that a file system without fallocate() still works. */
		if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
			writer->full = code;
			step /= 2;
		} else {
			writer->reserved += step;
		}
	}
	if (writer->reserved >= size)
		writer->full = 0;
}

static u64 size_after(const struct writer *writer, size_t len)
{
	len += writer->pending.len;
	return writer->size + (writer->compressor ? compressor__bound(len) : len) +
	       sizeof(struct perf_event_header);
}

static size_t room_now(struct writer *writer, size_t len)
{
	u64 size = size_after(writer, len), limit = UINT64_MAX;

	if (writer->failed)
		return 0;
	if (!writer->out.stream) {
		reserve(writer, size + TRAILER_ROOM);
		limit = writer->reserved - min(writer->reserved, (u64)TRAILER_ROOM);
	}
	writer->at_max_size = writer->opts.max_size && writer->opts.max_size < min(size, limit);
	if (writer->at_max_size) {
		limit = writer->opts.max_size;
		writer->full = EFBIG;
	}
	return size <= limit ? len : len - min((u64)len, size - limit);
}

size_t writer__room(struct writer *writer, size_t len)
{
	size_t room = room_now(writer, len);

	if (room == len || !writer->compressor || !writer->pending.len)
		return room;
	/* The pending records were counted at their uncompressed size. Compress them and retry. */
	writer__flush(writer);
	return room_now(writer, len);
}

int writer__begin(struct writer *writer, const written_events_t *events,
		  struct feature_sections *sections, struct error *err)
{
	struct buf preamble = {};
	int ret = 0;

	if (writer->compressor)
		compressor__describe(&sections->of[HEADER_COMPRESSED], writer->opts.compression, 0);
	if (writer->out.stream)
		ret = preamble__for_pipe(&preamble, events, sections);
	else
		preamble__for_file(&preamble, events, sections, writer->file.early);

	if (ret) {
		error__set(err, E2BIG, "too many threads and CPUs for perf's pipe format");
		error__hint(err, "record to a file");
	} else if (preamble.failed || feature_sections__failed(sections)) {
		ret = error__nomem(err);
	} else if (writer__room(writer, preamble.len) < preamble.len) {
		ret = error__sys(err, writer->full,
				 "no room in %s, which needs %llu bytes before any sample",
				 writer->opts.path,
				 preamble.len + (writer->at_max_size ? 0 : TRAILER_ROOM));
	} else {
		if (!writer->out.stream)
			memcpy(&writer->file.header, preamble.data, sizeof(writer->file.header));
		write_out(writer, preamble.data, preamble.len);
		if (writer->failed)
			ret = error__sys(err, writer->failed, "cannot write %s", writer->opts.path);
	}
	buf__exit(&preamble);
	return ret;
}

void writer__add(struct writer *writer, const void *records, size_t len)
{
	writer->in_round |= len;
	if (writer->pending.len + len > GATHER_SIZE)
		writer__flush(writer);
	if (len > GATHER_SIZE)
		write_records(writer, records, len);
	else
		buf__add(&writer->pending, records, len);
}

void writer__end_round(struct writer *writer)
{
	const struct perf_event_header mark = { PERF_RECORD_FINISHED_ROUND, 0, sizeof(mark) };

	if (!writer->in_round && !writer->round_is_held)
		return;
	/* A file's reader releases the last round at EOF. A pipe's reader needs one more round. */
	writer->round_is_held = writer->in_round && writer->out.stream;
	writer->in_round = false;
	if (writer->compressor) {
		writer__flush(writer);
		write_out(writer, &mark, sizeof(mark));
	} else {
		buf__add(&writer->pending, &mark, sizeof(mark));
		writer__flush(writer);
	}
}

void writer__drain_readers(struct writer *writer)
{
	for (int i = 0; i < 2; i++) {
		writer->in_round = true;
		writer__end_round(writer);
	}
}

static void describe_compression(const struct writer *writer, struct feature_sections *sections)
{
	const u64 packed = max(writer->size - writer->file.header.data.offset, (u64)1);

	if (writer->compressor)
		compressor__describe(&sections->of[HEADER_COMPRESSED], writer->opts.compression,
				     (writer->raw_size + packed / 2) / packed);
}

static int write_trailer(struct writer *writer, const struct feature_sections *late)
{
	s64 size = trailer__write(writer->out.fd, &writer->file, writer->size, late);

	if (size < 0)
		return size;
	writer->size = size;
	return 0;
}

/* Written outside any COMPRESSED record, so that a saved pipe's reader finds them from its end. */
static void write_closing_annexes(struct writer *writer, const struct buf *annexes)
{
	struct buf records = {};

	annex__add_records(&records, annexes);
	if (annexes->failed || records.failed)
		pr_warning("memory ran out, so the recording is without its maps and stored names");
	else
		write_out(writer, records.data, records.len);
	buf__exit(&records);
}

int writer__finish(struct writer *writer, struct feature_sections *sections, struct error *err)
{
	int ret = 0;

	writer__end_round(writer);
	if (writer->out.stream) {
		write_closing_annexes(writer, &sections->annexes);
	} else {
		describe_compression(writer, sections);
		ret = write_trailer(writer, sections);
		if (ret && (sections->annexes.len || sections->annexes.failed)) {
			pr_warning("%s is without its maps and stored names: %s", writer->opts.path,
				   strerror(-ret));
			buf__exit(&sections->annexes);
			ret = write_trailer(writer, sections);
		}
		if (ret) {
			/*
			 * Drop HEADER_BUILD_ID to save the records, which hold the same build IDs.
			 */
			buf__exit(&sections->of[HEADER_BUILD_ID]);
			ret = write_trailer(writer, sections);
		}
	}
	if (ret) {
		error__sys(err, -ret, "cannot finish %s", writer->opts.path);
		return error__hint(err, "'perf bpf repair' can finish it once that is mended");
	}
	if (writer->failed)
		writer->out.final = NULL;
	ret = -data_file__close(&writer->out);
	ret = writer->failed ?: ret;
	return ret ? error__sys(err, ret, "cannot write %s",
				strcmp(writer->opts.path, "-") == 0 ? "the pipe" :
								      writer->opts.path) :
		     0;
}

int writer__finish_whole(struct writer *writer, struct feature_sections *sections, time_t date,
			 struct error *err)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_OMIT }, { .tv_sec = date } };
	int ret;

	writer__end_round(writer);
	describe_compression(writer, sections);
	ret = writer->failed ?: -write_trailer(writer, sections);
	/* NFS reports a failed write only when an fd is closed. */
	if (!ret && close(dup(writer->out.fd)))
		ret = errno;
	if (ret)
		return error__sys(err, ret, "cannot write %s", writer->opts.path);
	if (date)
		futimens(writer->out.fd, times);
	return data_file__commit(&writer->out, err);
}

void writer__exit(struct writer *writer)
{
	if (writer->opts.path)
		data_file__close(&writer->out);
	compressor__delete(writer->compressor);
	buf__exit(&writer->pending);
	buf__exit(&writer->packed);
	buf__exit(&writer->copy);
	buf__exit(&writer->queue);
	*writer = (struct writer){};
}
