/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A bounds-checked reader of untrusted bytes. A read past the end returns zeroes and sets @failed,
 * which stays set. A series of reads therefore needs only one check, at its end.
 */
#ifndef UTIL_DATA_CURSOR_H
#define UTIL_DATA_CURSOR_H

#include <string.h>

#include "util/base/types.h"

struct cursor {
	const char *at;
	size_t left;
	bool failed;
};

static inline struct cursor cursor__new(const void *data, size_t size)
{
	return (struct cursor){ .at = data, .left = size };
}

/* Consumes @size bytes and returns a pointer to them, or NULL if fewer are left. */
static inline const void *cursor__take(struct cursor *cur, u64 size)
{
	const char *start = cur->at;

	if (size > cur->left || !start) {
		cur->left = 0;
		cur->failed = true;
		return NULL;
	}
	cur->at += size;
	cur->left -= size;
	return start;
}

static inline const void *cursor__array(struct cursor *cur, u64 nr, size_t item_size)
{
	return cursor__take(cur, nr > cur->left ? UINT64_MAX : nr * item_size);
}

/* Reads a little-endian number of @size bytes, at most 8. */
static inline u64 cursor__number(struct cursor *cur, size_t size)
{
	const void *bytes = cursor__take(cur, size);
	u64 value = 0;

	if (bytes)
		memcpy(&value, bytes, size);
	return value;
}

static inline u32 cursor__u32(struct cursor *cur)
{
	return cursor__number(cur, sizeof(u32));
}

static inline u64 cursor__u64(struct cursor *cur)
{
	return cursor__number(cur, sizeof(u64));
}

/* Reads a NUL-terminated string. Returns "" on failure. */
static inline const char *cursor__cstring(struct cursor *cur)
{
	return cursor__take(cur, (cur->left ? strnlen(cur->at, cur->left) : 0) + 1) ?: "";
}

/* Reads a feature section's string: a u32 size, then that many bytes, which include a NUL. */
static inline const char *cursor__string(struct cursor *cur)
{
	u32 size = cursor__u32(cur);
	const char *text = cursor__take(cur, size);

	if (text && memchr(text, '\0', size))
		return text;
	cur->failed = true;
	return "";
}

#endif
