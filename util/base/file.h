/* SPDX-License-Identifier: GPL-2.0-only */
/* Whole-file reads and writes. All return 0 or a negative errno, and leave the words to callers. */
#ifndef UTIL_BASE_FILE_H
#define UTIL_BASE_FILE_H

#include <sys/stat.h>

#include "util/base/buf.h"

/* Adds the rest of @fd to @buf. Gives -EFBIG once that is more than @limit bytes. */
int file__read_fd(int fd, size_t limit, struct buf *buf);
/* Replaces the contents of @buf with the file at a formatted path, such as one in /proc. */
int file__read(struct buf *buf, const char *fmt, ...) __printf(2, 3);
/* Reads a file that holds one decimal number. */
int file__read_number(long long *value, const char *path);
int file__write_all(int fd, const void *data, size_t len);

/* Opens @path for reading if it is a regular file, and never blocks on a FIFO. Returns the fd. */
int file__open_regular(const char *path);
/* Whether what @st describes belongs to root or to this user. */
bool file__has_trusted_owner(const struct stat *st);
/* Whether both paths lead to one file. */
bool file__is_same(const char *a, const char *b);
/* Closes *@fd unless it is negative, and makes it so. */
void file__close(int *fd);

#endif
