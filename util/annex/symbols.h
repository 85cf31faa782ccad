/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The annex for symbols that no permanent file holds: those of JIT code, or of a module that may be
 * unloaded.
 */
#ifndef UTIL_ANNEX_SYMBOLS_H
#define UTIL_ANNEX_SYMBOLS_H

#include "util/data/reader.h"
#include "util/sym/jit.h"

/*
 * Starts an annex in @body for @name, which is a JIT_MAP_PATH or a module name in brackets. @base
 * is the module's address, or 0. Add the symbols next, oldest first.
 */
void stored_symbols__start(struct buf *body, const char *name, u64 base);
void stored_symbols__add(struct buf *body, const struct jit_symbol *symbol);

/* The symbols that were read from a recording. A zeroed struct is empty. */
struct stored_symbols {
	struct hash_map tables;
};

/* Reads every symbol annex of @reader into @stored. Returns 0 or -ENOMEM. */
int stored_symbols__read(struct stored_symbols *stored, struct reader *reader);
/*
 * Calls @fn for each symbol of @name at @base. Stops when @fn returns non-zero, and returns that
 * value. Otherwise returns 1 if there were any symbols, and 0 if not.
 */
int stored_symbols__for_each(const struct stored_symbols *stored, const char *name, u64 base,
			     jit_symbol_fn fn, void *arg);
void stored_symbols__exit(struct stored_symbols *stored);

#endif
