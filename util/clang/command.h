/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the compiler. A command is a buf of words, each followed by a NUL, and no shell sees it. */
#ifndef UTIL_CLANG_COMMAND_H
#define UTIL_CLANG_COMMAND_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define words__add(words, ...) (buf__printf(words, __VA_ARGS__), buf__add_zeroes(words, 1))
#define words__for_each(word, words)                                                              \
	for (const char *(word) = (words)->data; (word) && (word) < (words)->data + (words)->len; \
	     (word) += strlen(word) + 1)

/* Adds the words of @text, split as a shell would. */
void words__split(struct buf *words, const char *text);
void words__add_once(struct buf *words, const char *word);

/* Returns the real path of what running @name would run, for the caller to free; or NULL. */
char *command__find_program(const char *name);
/*
 * Its stdin is the file @in, or empty for -1. Its stdout is added to @output, up to @limit bytes,
 * and its stderr is the fd @messages. Gives -ENOEXEC if it runs and fails.
 */
int command__run(const struct buf *command, int in, struct buf *output, size_t limit, int messages,
		 struct error *err);
/* Shows what it wrote to its stderr. */
void command__show_messages(const char *text);

#endif
