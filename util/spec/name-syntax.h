/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where a function's name ends. As nm and c++filt print the names of C++, Rust and Go, they hold
 * spaces and most of the signs that mean something in a section's name.
 */
#ifndef UTIL_SPEC_NAME_SYNTAX_H
#define UTIL_SPEC_NAME_SYNTAX_H

/*
 * Returns the first of @stops in @text that is no part of a name, or the end. So it passes over
 * "::", the sign of an operator, Go's %2e and type:, and all that is in brackets or behind a
 * backslash.
 */
char *name_syntax__find(char *text, const char *stops);
/* Returns the space at which the probe point in @text ends and its ARGs start, or the end. */
char *name_syntax__point_end(char *text);

#endif
