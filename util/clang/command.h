/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Runs the compiler, without a shell. A command line is stored as "words": a struct buf that holds
 * the arguments one after another, each followed by a NUL.
 */
#ifndef UTIL_CLANG_COMMAND_H
#define UTIL_CLANG_COMMAND_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define words__add(words, ...) (buf__printf(words, __VA_ARGS__), buf__add_zeroes(words, 1))
#define words__for_each(word, words)                                                              \
	for (const char *(word) = (words)->data; (word) && (word) < (words)->data + (words)->len; \
	     (word) += strlen(word) + 1)

/* Splits @text as a shell would, and appends the pieces to @words. */
void words__split(struct buf *words, const char *text);
/* Appends @word to @words unless it is already there. */
void words__add_once(struct buf *words, const char *word);

/* Looks @name up in $PATH. Returns its real path, which the caller frees, or NULL. */
char *command__find_program(const char *name);
/*
 * Runs @command and waits for it. Its stdin is the fd @in, rewound, or /dev/null if @in is -1. Up
 * to @limit bytes of its stdout are appended to @output. Its stderr is the fd @messages. Returns
 * -ENOEXEC if the command exits with a non-zero status.
 */
int command__run(const struct buf *command, int in, struct buf *output, size_t limit, int messages,
		 struct error *err);
/* Prints the compiler's diagnostics @text on stderr. */
void command__show_messages(const char *text);

#endif
