/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Escapes text from a recording for each output format, so that it cannot act as a control sequence
 * or as markup. Each function appends to @buf.
 */
#ifndef UTIL_PRINT_ESCAPE_H
#define UTIL_PRINT_ESCAPE_H

#include "util/base/buf.h"

/* Writes control characters as \xNN. */
void escape__terminal(struct buf *buf, const char *text);
/* Like escape__terminal(), but escapes in place what @buf holds from offset @start on. */
void escape__terminal_from(struct buf *buf, size_t start);
/* Writes control characters and invalid UTF-8 as \xNN. */
void escape__plain(struct buf *buf, const char *text);
/* Like escape__plain(), and also escapes ";", which separates the frames of a folded stack. */
void escape__folded(struct buf *buf, const char *text);
/* Escapes @text for an XML element's content or an attribute's value. */
void escape__xml(struct buf *buf, const char *text);
/* Writes @text as a JSON string, with quotes. Invalid UTF-8 becomes U+FFFD. */
void escape__json(struct buf *buf, const char *text, size_t len);

#endif
