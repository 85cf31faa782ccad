/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols of a program's variables, by name. */
#ifndef UTIL_IMAGE_DATA_SYMBOLS_H
#define UTIL_IMAGE_DATA_SYMBOLS_H

#include "util/base/hash-map.h"
#include "util/image/user-image.h"

struct data_symbol {
	u64 value;	/* an address, or an offset in the file's thread-local storage */
	bool ambiguous; /* static variables of several source files have the name */
};

/* They are read at the first look-up. */
struct data_symbols {
	struct user_image *binary;
	bool read, failed;
	struct hash_map by_name;
};

/* Returns NULL if there is none, or with @symbols->failed when out of memory. */
const struct data_symbol *data_symbols__find(struct data_symbols *symbols, const char *name);
/* How far an x86 program's thread-local storage starts from the thread pointer; 0 in a library. */
s64 data_symbols__tls_start(const struct data_symbols *symbols);
void data_symbols__exit(struct data_symbols *symbols);

#endif
