/* SPDX-License-Identifier: GPL-2.0-only */
/* Looks up the ELF symbols of a program's variables by name. */
#ifndef UTIL_IMAGE_DATA_SYMBOLS_H
#define UTIL_IMAGE_DATA_SYMBOLS_H

#include "util/base/hash-map.h"
#include "util/image/user-image.h"

struct data_symbol {
	u64 value;	/* an address, or for a TLS symbol its offset in the file's TLS block */
	bool ambiguous; /* static variables in several source files have this name */
};

/* The symbols of @binary. They are read at the first lookup. */
struct data_symbols {
	struct user_image *binary;
	bool read, failed;
	struct hash_map by_name;
};

/* Returns the symbol @name, or NULL. Sets symbols->failed if memory runs out. */
const struct data_symbol *data_symbols__find(struct data_symbols *symbols, const char *name);
/* Returns the offset of an x86 executable's TLS block from the thread pointer; 0 for a library. */
s64 data_symbols__tls_start(const struct data_symbols *symbols);
void data_symbols__exit(struct data_symbols *symbols);

#endif
