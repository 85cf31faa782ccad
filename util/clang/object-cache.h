/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A cache of compiled objects, stored in the header directory for the running kernel.
 *
 * An entry holds all the inputs of its compilation, and is used only if they still match byte for
 * byte. The inputs are the compiler's identity, its arguments, the source, each included file, and
 * which files with the same names exist on the include path.
 *
 * Nothing is cached if the result could depend on anything else: a compiler that is a wrapper, an
 * unusual option, clang's environment variables, __has_include or __DATE__.
 */
#ifndef UTIL_CLANG_OBJECT_CACHE_H
#define UTIL_CLANG_OBJECT_CACHE_H

#include "util/base/buf.h"

/* The cache's subdirectory within the header directory. */
#define OBJECT_CACHE_FOLDER "objects"

/* Describes one compilation. @command and @options are words (see command.h). */
struct cache_request {
	const char *folder;	   /* the header directory, whose files never change; or NULL */
	const char *path;	   /* the source file, or NULL for stdin */
	const struct buf *command; /* the whole command line */
	const struct buf *options; /* the arguments that the user gave */
	const struct buf *source;
};

struct object_cache {
	const struct cache_request *request;
	int dir;	/* fd of the cache directory, or -1 if caching is off */
	struct buf key; /* all inputs except the included files */
	u32 compiler;	/* checksum of the compiler's identity */
	char name[16];	/* file name of the entry */
	u64 start;	/* when the cache was opened, by the clock of file timestamps */
};

/*
 * Opens the cache for @request, which must outlive @cache. None of these functions reports errors:
 * after one, the cache just finds and stores nothing.
 */
void object_cache__open(struct object_cache *cache, const struct cache_request *request);
/* On a hit, appends the object to @image and clang's diagnostics to @messages, and returns true. */
bool object_cache__find(const struct object_cache *cache, struct buf *image, struct buf *messages);
/* Stores @image and @messages. @rule is the make rule that clang's -MD wrote. */
void object_cache__store(const struct object_cache *cache, const char *rule,
			 const struct buf *image, const struct buf *messages);
void object_cache__close(struct object_cache *cache);

#endif
