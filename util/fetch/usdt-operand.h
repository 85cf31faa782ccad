/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The arguments of a USDT marker. Its note has them as SIZE@OPERAND, where each operand is what
 * the compiler would have given the assembler: in AT&T's or Intel's syntax, or in arm64's.
 */
#ifndef UTIL_FETCH_USDT_OPERAND_H
#define UTIL_FETCH_USDT_OPERAND_H

#include "util/fetch/fetch.h"

#define USDT_ARGS_MAX	 12
#define USDT_NO_REGISTER (-1)

/* The sum base + (index << scale) + offset is the value or, with @memory, its address. */
struct usdt_operand {
	const char *unreadable; /* why; or NULL, and then the members after @is_float hold */
	u8 size;
	bool is_signed, is_float;

	bool memory;
	bool thread;	/* the thread pointer is part of the sum */
	s8 base, index; /* DWARF numbers */
	u8 scale;
	bool index_is_32, index_is_signed;
	u8 low_bit; /* 8 for %ah, and else 0 */
	s64 offset;
};

enum usdt_symbol_kind {
	USDT_SYMBOL_ADDRESS,
	USDT_SYMBOL_TPOFF,  /* from the thread pointer */
	USDT_SYMBOL_DTPOFF, /* from what __tls_get_addr() returns */
};

struct usdt_site {
	u16 machine; /* EM_* */
	u64 addr;
	/* Returns NULL, or why @name has no value. */
	const char *(*find_symbol)(void *arg, const char *name, enum usdt_symbol_kind kind,
				   s64 *value);
	void *arg;
};

/* Reads the operand that @text starts with, and returns its length without the space after it. */
size_t usdt_operand__parse(struct usdt_operand *operand, const char *text,
			   const struct usdt_site *site);
bool usdt_operand__is_constant(const struct usdt_operand *operand);
bool usdt_operand__equal(const struct usdt_operand *a, const struct usdt_operand *b);
/* tracefs has neither an index nor the thread pointer, so those give FETCH_MISSING. */
struct probe_fetch usdt_operand__fetch(const struct usdt_operand *operand);

#endif
