/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds the symbols of a stripped binary (one with no .symtab), for probes and for reports. */
#ifndef UTIL_SYM_STRIPPED_H
#define UTIL_SYM_STRIPPED_H

#include "util/sym/elf-file.h"

/*
 * Calls @fn for each symbol of the stripped @file, like elf_file__for_each_symbol(), but a name is
 * valid only until @fn returns. The symbols come from the debug file @debug, if it is open and has
 * a .symtab. Otherwise they come from @file's MiniDebugInfo and Go function table.
 */
int stripped__for_each_symbol(const struct elf_file *file, const struct elf_file *debug,
			      elf_symbol_fn fn, void *arg);

#endif
