/* SPDX-License-Identifier: GPL-2.0-only */
/* The file or pipe that a recording is read from, and the earliest damage found in it. */
#ifndef UTIL_DATA_INPUT_H
#define UTIL_DATA_INPUT_H

#include <pthread.h>
#include <sys/types.h>

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/data/format.h"

struct data_input {
	int fd;
	u64 size; /* the file's size; 0 if unknown, as for a pipe */

	struct error damage; /* the damage at the lowest offset; .code is 0 if there is none */
	u64 damage_offset;
	pthread_mutex_t damage_lock;
};

/* Reads @len bytes at the file position. Returns the count, less at EOF, or a negative errno. */
ssize_t data_input__read(const struct data_input *input, void *data, size_t len, struct error *err);
/*
 * Replaces the contents of @buf with @section. Returns -ERANGE, without setting @err, if the file
 * is too short.
 */
int data_input__read_section(const struct data_input *input, struct perf_file_section section,
			     struct buf *buf, struct error *err);

/* Notes damage at @offset, unless earlier damage is already known. Thread-safe. */
void data_input__damaged(struct data_input *input, u64 offset, const char *fmt, ...) __printf(3, 4);

/* Notes damage that leaves nothing to read, and returns the earliest damage as an error in @err. */
static inline int data_input__give_up(struct data_input *input, u64 offset, const char *what,
				      struct error *err)
{
	data_input__damaged(input, offset, "%s", what);
	*err = input->damage;
	return error__code(err);
}

#endif
