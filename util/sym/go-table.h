/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads function symbols from .gopclntab. The Go runtime needs that table, so strip keeps it. */
#ifndef UTIL_SYM_GO_TABLE_H
#define UTIL_SYM_GO_TABLE_H

#include "util/sym/elf-file.h"

/*
 * Calls @fn for each Go function in @file, like elf_file__for_each_symbol(). Returns 0 without
 * calling @fn if the table is missing or invalid.
 */
int go_table__for_each_function(const struct elf_file *file, elf_symbol_fn fn, void *arg);

#endif
