/* SPDX-License-Identifier: GPL-2.0-only */
/* The table of functions that Go's runtime needs, and that stripping so leaves: .gopclntab. */
#ifndef UTIL_SYM_GO_TABLE_H
#define UTIL_SYM_GO_TABLE_H

#include "util/sym/elf-file.h"

/* As elf_file__for_each_symbol(). A file without a table that makes sense has no functions. */
int go_table__for_each_function(const struct elf_file *file, elf_symbol_fn fn, void *arg);

#endif
