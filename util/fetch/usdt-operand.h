/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Parses the arguments of a USDT marker. The marker's note lists them as SIZE@OPERAND. Each operand
 * is in the compiler's assembler syntax: AT&T, Intel or arm64.
 */
#ifndef UTIL_FETCH_USDT_OPERAND_H
#define UTIL_FETCH_USDT_OPERAND_H

#include "util/fetch/fetch.h"

#define USDT_ARGS_MAX	 12
#define USDT_NO_REGISTER (-1)

/* base + (index << scale) + offset is the value or, if @memory is set, the value's address. */
struct usdt_operand {
	const char *unreadable; /* the reason, or NULL; if set, ignore members after @is_float */
	u8 size;
	bool is_signed, is_float;

	bool memory;
	bool thread;	/* the thread pointer is added to the sum */
	s8 base, index; /* DWARF register numbers, or USDT_NO_REGISTER */
	u8 scale;
	bool index_is_32, index_is_signed;
	u8 low_bit; /* 8 for a high-byte register such as %ah, otherwise 0 */
	s64 offset;
};

enum usdt_symbol_kind {
	USDT_SYMBOL_ADDRESS,
	USDT_SYMBOL_TPOFF,  /* offset from the thread pointer */
	USDT_SYMBOL_DTPOFF, /* offset from what __tls_get_addr() returns */
};

struct usdt_site {
	u16 machine; /* EM_* */
	u64 addr;
	/* Sets *@value for the symbol @name. Returns NULL, or the reason for failure. */
	const char *(*find_symbol)(void *arg, const char *name, enum usdt_symbol_kind kind,
				   s64 *value);
	void *arg;
};

/*
 * Parses the first operand in @text into @operand. Returns the operand's length, without the space
 * after it. A failure is reported in operand->unreadable.
 */
size_t usdt_operand__parse(struct usdt_operand *operand, const char *text,
			   const struct usdt_site *site);
bool usdt_operand__is_constant(const struct usdt_operand *operand);
bool usdt_operand__equal(const struct usdt_operand *a, const struct usdt_operand *b);
/*
 * Converts @operand to a fetch. tracefs supports neither an index register nor the thread pointer,
 * so an operand that uses one gives FETCH_MISSING.
 */
struct probe_fetch usdt_operand__fetch(const struct usdt_operand *operand);

#endif
