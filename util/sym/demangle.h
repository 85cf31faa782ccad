/* SPDX-License-Identifier: GPL-2.0-only */
/* Demangles C++ and Rust symbol names. */
#ifndef UTIL_SYM_DEMANGLE_H
#define UTIL_SYM_DEMANGLE_H

#include "util/base/types.h"

/*
 * Returns the demangled @symbol, which the caller frees, or NULL if @symbol is not mangled. Unless
 * @params is set, the parameter list is left out, as perf does: "ns::f". A suffix such as "@plt" or
 * "@@VERSION" is kept.
 */
char *demangle(const char *symbol, bool params);
/* Like demangle(), but in c++filt's form: std::string is spelled out, and Rust hashes are kept. */
char *demangle_verbosely(const char *symbol);

#endif
