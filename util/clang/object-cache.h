/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Keeps what clang has made of a source, beside the headers of this kernel. An entry holds all that
 * went into it, and is used only if that is the same to the byte: the compiler's identity, its
 * arguments, the source, each included file, and which files of their names exist where clang
 * looks.
 *
 * Whatever could change the result in another way is not kept: a compiler that is a wrapper, an
 * unusual option, clang's environment variables, __has_include and __DATE__.
 */
#ifndef UTIL_CLANG_OBJECT_CACHE_H
#define UTIL_CLANG_OBJECT_CACHE_H

#include "util/base/buf.h"

/* Within the folder of our headers. */
#define OBJECT_CACHE_FOLDER "objects"

/* Words are each followed by a NUL. */
struct cache_request {
	const char *folder;	   /* of our headers, which never change under one name */
	const char *path;	   /* of the source, or NULL */
	const struct buf *command; /* all its words */
	const struct buf *options; /* those of them that the user gave */
	const struct buf *source;
};

struct object_cache {
	const struct cache_request *request;
	int dir;	/* or -1 if nothing can be kept */
	struct buf key; /* all but the files */
	u32 compiler;	/* a sum of its identity */
	char name[16];	/* of the entry */
	u64 start;	/* by the clock of files */
};

/* @request must outlive @cache. Nothing here fails: it only finds or keeps nothing. */
void object_cache__open(struct object_cache *cache, const struct cache_request *request);
bool object_cache__find(const struct object_cache *cache, struct buf *image, struct buf *messages);
/* @rule is what clang's -MD has written. */
void object_cache__store(const struct object_cache *cache, const char *rule,
			 const struct buf *image, const struct buf *messages);
void object_cache__close(struct object_cache *cache);

#endif
