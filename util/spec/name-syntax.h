/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Finds where a function name ends inside a section name. C++, Rust and Go names, as nm and c++filt
 * print them, can contain spaces and most of the characters that are special in a section name.
 */
#ifndef UTIL_SPEC_NAME_SYNTAX_H
#define UTIL_SPEC_NAME_SYNTAX_H

#include <stdbool.h>

/*
 * Returns the first character of @text that is in @stops and is not part of a name, or else the end
 * of @text. It skips "::", an operator's symbol, Go's %2e and type:, anything in brackets, and any
 * character after a backslash.
 */
char *name_syntax__find(char *text, const char *stops);
/* Returns the space that separates the probe point in @text from its ARGs, or the end of @text. */
char *name_syntax__point_end(char *text);

/* Starts the pointer receiver of a Go method, as in main.(*Server).Serve. */
#define GO_RECEIVER ".(*"

/*
 * Returns whether the function name @name has a wildcard. The * of f(char *), of operator* or of a
 * Go receiver is none, and neither are the brackets of operator[] and [abi:cxx11].
 */
bool name_syntax__is_glob(const char *name);

#endif
