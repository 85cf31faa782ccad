/* SPDX-License-Identifier: GPL-2.0-only */
/* Adds a name from a recording to a buf, so that it stays text in each format. */
#ifndef UTIL_PRINT_ESCAPE_H
#define UTIL_PRINT_ESCAPE_H

#include "util/base/buf.h"

/* Control characters become \xNN. */
void escape__terminal(struct buf *buf, const char *text);
/* The same, for what has been added to @buf from @start on. */
void escape__terminal_from(struct buf *buf, size_t start);
/* So do bytes that are not UTF-8. */
void escape__plain(struct buf *buf, const char *text);
/* And ";", which parts frames. */
void escape__folded(struct buf *buf, const char *text);
/* For an element's content or an attribute's value. */
void escape__xml(struct buf *buf, const char *text);
/* A JSON string with its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void escape__json(struct buf *buf, const char *text, size_t len);

#endif
