/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Helpers for reading and writing whole files. They return 0 or a negative errno unless noted, and
 * leave error messages to the caller.
 */
#ifndef UTIL_BASE_FILE_H
#define UTIL_BASE_FILE_H

#include <sys/stat.h>

#include "util/base/buf.h"

/* Appends the rest of @fd to @buf. Returns -EFBIG once it has read more than @limit bytes. */
int file__read_fd(int fd, size_t limit, struct buf *buf);
/* Replaces the contents of @buf with those of the file whose path @fmt gives. Works in /proc. */
int file__read(struct buf *buf, const char *fmt, ...) __printf(2, 3);
/* Reads a file that holds one decimal number. */
int file__read_number(long long *value, const char *path);
int file__write_all(int fd, const void *data, size_t len);

/*
 * Opens @path for reading, but only if it is a regular file, so it never blocks on a FIFO. Returns
 * the fd, or a negative errno.
 */
int file__open_regular(const char *path);
/* Whether the file that @st describes belongs to root or to the effective user. */
bool file__has_trusted_owner(const struct stat *st);
/* Whether @a and @b are paths of the same file. */
bool file__is_same(const char *a, const char *b);
/* Closes *@fd unless it is negative, and sets it to -1. */
void file__close(int *fd);

#endif
