/* SPDX-License-Identifier: GPL-2.0-only */
/* The running kernel's functions, read once for all of a run's kprobes. */
#ifndef UTIL_PROBE_KERNEL_SYMBOLS_H
#define UTIL_PROBE_KERNEL_SYMBOLS_H

#include "util/base/buf.h"
#include "util/base/error.h"
#include "util/base/vec.h"

struct kernel_symbol {
	u64 addr;	  /* 0 where kptr_restrict hides it */
	u32 name, module; /* offsets into the strings; the kernel proper has the module "" */
};

struct kernel_symbols {
	VEC(struct kernel_symbol) functions;
	struct buf strings;
};

/* Does nothing if they are read already. */
int kernel_symbols__load(struct kernel_symbols *symbols, struct error *err);
void kernel_symbols__exit(struct kernel_symbols *symbols);

static inline const char *kernel_symbols__string(const struct kernel_symbols *symbols, u32 offset)
{
	return symbols->strings.data + offset;
}

#endif
