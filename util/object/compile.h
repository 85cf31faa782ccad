/* SPDX-License-Identifier: GPL-2.0-only */
/* From C source to a BPF object in memory, through clang. */
#ifndef UTIL_OBJECT_COMPILE_H
#define UTIL_OBJECT_COMPILE_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"

/* What is left out here is taken from perfconfig. */
struct compile_opts {
	const char *clang_path;
	VEC(const char *) options; /* each holds words, which may be quoted */
};

/* A NULL @path is stdin. @source gets a copy of the text. clang's own messages go to stderr. Errors
 * leave naming the file to the caller. */
int compile__source(const char *path, const struct compile_opts *opts, struct buf *source,
		    struct buf *image, struct error *err);
/* Reads the first line that the compiler prints for --version. */
int compile__version(const struct compile_opts *opts, struct buf *version, struct error *err);
void compile_opts__exit(struct compile_opts *opts);

#endif
