// SPDX-License-Identifier: GPL-2.0-only
#include "util/data/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

ssize_t data_input__read(const struct data_input *input, void *data, size_t len, struct error *err)
{
	size_t done = 0;

	while (done < len) {
		ssize_t got = TEMP_FAILURE_RETRY(read(input->fd, (char *)data + done, len - done));

		if (got < 0)
			return error__sys(err, errno, "cannot read");
		if (!got)
			break;
		done += got;
	}
	return done;
}

int data_input__read_section(const struct data_input *input, struct perf_file_section section,
			     struct buf *buf, struct error *err)
{
	ssize_t len;

	buf__truncate(buf, 0);
	if (section.offset > input->size || section.size > input->size - section.offset)
		return -ERANGE;
	if (!buf__reserve(buf, section.size))
		return error__nomem(err);
	if (lseek(input->fd, section.offset, SEEK_SET) < 0)
		return error__sys(err, errno, "cannot seek");
	len = data_input__read(input, buf->data, section.size, err);
	if (len < 0)
		return len;
	buf__truncate(buf, len);
	return buf->len == section.size ? 0 : -ERANGE;
}

void data_input__damaged(struct data_input *input, u64 offset, const char *fmt, ...)
{
	char what[512];
	va_list args;

	va_start(args, fmt);
	vsnprintf(what, sizeof(what), fmt, args);
	va_end(args);
	pthread_mutex_lock(&input->damage_lock);
	if (!input->damage.code || offset < input->damage_offset) {
		input->damage_offset = offset;
		error__set(&input->damage, EBADMSG,
			   "damaged at offset %" PRIu64 " (%#" PRIx64 "): %s", offset, offset,
			   what);
	}
	pthread_mutex_unlock(&input->damage_lock);
}
