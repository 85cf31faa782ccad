/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads a BPF object into memory, and says what is wrong with a file that is none. */
#ifndef UTIL_OBJECT_OBJECT_FILE_H
#define UTIL_OBJECT_OBJECT_FILE_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define OBJECT_SIZE_MAX (256 * MiB)

/* Errors leave naming the file to the caller. */

/* Returns the fd of an object or a source file. */
int object_file__open(const char *path, struct error *err);
int object_file__read(const char *path, struct buf *image, struct error *err);
int object_file__check(struct buf *image, struct error *err);

#endif
