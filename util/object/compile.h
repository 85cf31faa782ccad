/* SPDX-License-Identifier: GPL-2.0-only */
/* Compiles C source with clang into a BPF object in memory. */
#ifndef UTIL_OBJECT_COMPILE_H
#define UTIL_OBJECT_COMPILE_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"

/* Settings that are not given here are taken from perfconfig. */
struct compile_opts {
	const char *clang_path;
	VEC(const char *) options; /* each string is split into words as by a shell */
};

/*
 * Compiles the file @path, or stdin if @path is NULL, into @image. @source receives a copy of the
 * source text. clang's diagnostics go to stderr. @err does not name the file: the caller adds that.
 */
int compile__source(const char *path, const struct compile_opts *opts, struct buf *source,
		    struct buf *image, struct error *err);
/* Stores the first line of the compiler's --version output in @version. */
int compile__version(const struct compile_opts *opts, struct buf *version, struct error *err);
void compile_opts__exit(struct compile_opts *opts);

#endif
