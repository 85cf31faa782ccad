/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a BPF object into memory, and explains what is wrong with a file that is not one. */
#ifndef UTIL_OBJECT_OBJECT_FILE_H
#define UTIL_OBJECT_OBJECT_FILE_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define OBJECT_SIZE_MAX (256 * MiB)

/* The errors of these functions do not name the file. The caller adds that. */

/* Opens the object or source file @path. Returns an fd, or a negative errno. */
int object_file__open(const char *path, struct error *err);
/* Reads the file @path into @image, and checks it with object_file__check(). */
int object_file__read(const char *path, struct buf *image, struct error *err);
/* Checks that @image is a little-endian BPF ELF object with a program and a licence. */
int object_file__check(struct buf *image, struct error *err);

#endif
