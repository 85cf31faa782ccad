/* SPDX-License-Identifier: GPL-2.0-only */
/* The annex with the names of code that no lasting file has: a JIT's, or a passing module's. */
#ifndef UTIL_ANNEX_SYMBOLS_H
#define UTIL_ANNEX_SYMBOLS_H

#include "util/data/reader.h"
#include "util/sym/jit.h"

/*
 * Starts a body for the code of @name, which is a JIT_MAP_PATH or a module in brackets. @base is
 * the module's address, or 0. Symbols follow, the oldest first.
 */
void stored_symbols__start(struct buf *body, const char *name, u64 base);
void stored_symbols__add(struct buf *body, const struct jit_symbol *symbol);

/* Those of a recording. All zeroes is none. */
struct stored_symbols {
	struct hash_map tables;
};

/* Gives 0 or -ENOMEM. */
int stored_symbols__read(struct stored_symbols *stored, struct reader *reader);
/* Calls @fn for each symbol of @name until it fails. Returns that, or 1 if there are any, or 0. */
int stored_symbols__for_each(const struct stored_symbols *stored, const char *name, u64 base,
			     jit_symbol_fn fn, void *arg);
void stored_symbols__exit(struct stored_symbols *stored);

#endif
