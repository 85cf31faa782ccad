/* SPDX-License-Identifier: GPL-2.0-only */
/* The file or pipe that a recording is read from, and the first damage that was found in it. */
#ifndef UTIL_DATA_INPUT_H
#define UTIL_DATA_INPUT_H

#include <pthread.h>
#include <sys/types.h>

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/data/format.h"

struct data_input {
	int fd;
	u64 size; /* 0 if it cannot be known */

	struct error damage; /* .code is 0 if there is none */
	u64 damage_offset;
	pthread_mutex_t damage_lock;
};

/* Reads from where the fd stands. Returns how much it got before the end, or a negative errno. */
ssize_t data_input__read(const struct data_input *input, void *data, size_t len, struct error *err);
/* Replaces the contents of @buf. Gives -ERANGE, with @err untouched, if the file is too short. */
int data_input__read_section(const struct data_input *input, struct perf_file_section section,
			     struct buf *buf, struct error *err);

/* Any thread may call this. */
void data_input__damaged(struct data_input *input, u64 offset, const char *fmt, ...) __printf(3, 4);

/* For damage that leaves nothing to read. Returns it as an error. */
static inline int data_input__give_up(struct data_input *input, u64 offset, const char *what,
				      struct error *err)
{
	data_input__damaged(input, offset, "%s", what);
	*err = input->damage;
	return error__code(err);
}

#endif
