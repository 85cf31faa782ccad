/* SPDX-License-Identifier: GPL-2.0-only */
/* C++ and Rust names, as their programmers wrote them. */
#ifndef UTIL_SYM_DEMANGLE_H
#define UTIL_SYM_DEMANGLE_H

#include "util/base/types.h"

/*
 * Returns a name for the caller to free, or NULL if @symbol is not mangled. Without @params it is
 * the form that perf shows, "ns::f". A suffix such as "@plt" or "@@VERSION" is kept.
 */
char *demangle(const char *symbol, bool params);
/* As c++filt does, which spells out std::string and keeps the hashes of Rust. */
char *demangle_verbosely(const char *symbol);

#endif
