/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols of a binary that has no .symtab, for probes and readers alike. */
#ifndef UTIL_SYM_STRIPPED_H
#define UTIL_SYM_STRIPPED_H

#include "util/sym/elf-file.h"

/*
 * As elf_file__for_each_symbol(), but a name lasts only until @fn returns. They are those of @debug
 * if that is open and has any; or else those of @file's MiniDebugInfo and of its Go table.
 */
int stripped__for_each_symbol(const struct elf_file *file, const struct elf_file *debug,
			      elf_symbol_fn fn, void *arg);

#endif
