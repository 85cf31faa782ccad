/* SPDX-License-Identifier: GPL-2.0-only */
/* Helpers for JSON printers that write a comma after every member and element. */
#ifndef UTIL_PRINT_JSON_H
#define UTIL_PRINT_JSON_H

#include "util/base/put.h"
#include "util/print/escape.h"

/* Closes an object or an array: removes the trailing comma, and appends @end. */
static inline void json__close(struct buf *out, const char *end)
{
	if (out->len && out->data[out->len - 1] == ',')
		buf__truncate(out, out->len - 1);
	put__text(out, end);
}

/* Starts a member. @name is escaped, so it may be any text. */
static inline void json__add_name(struct buf *out, const char *name)
{
	escape__json(out, name, strlen(name));
	put__text(out, ":");
}

/* Appends a string member and its comma. A NULL @text is written as null. */
static inline void json__add_string(struct buf *out, const char *name, const char *text)
{
	json__add_name(out, name);
	if (text)
		escape__json(out, text, strlen(text));
	put__text(out, text ? "," : "null,");
}

/* Whether @name is in @names, a NULL-terminated array. */
static inline bool json__is_among(const char *name, const char *const *names)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

#endif
