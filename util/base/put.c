// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/put.h"

/* Room for a sign and the 20 digits of UINT64_MAX, rounded up to a size that is fast to fill. */
#define MAX_DIGITS 32

void put__repeat(struct buf *buf, char c, long count)
{
	char *room = count > 0 ? buf__reserve(buf, count) : NULL;

	if (room) {
		memset(room, c, count);
		buf__commit(buf, count);
	}
}

/* Appends @len bytes of @fill, and returns their end. The caller writes the digits backwards. */
static inline char *start_number(struct buf *buf, int len, char fill)
{
	char *room = buf__reserve(buf, max(len, MAX_DIGITS));

	if (!room)
		return NULL;
	if (len <= MAX_DIGITS)
		memset(room, fill, MAX_DIGITS);
	else
		memset(room, fill, len);
	buf__commit(buf, len);
	return room + len;
}

static int count_bits(u64 value)
{
	return 64 - __builtin_clzll(value | 1);
}

static int count_digits(u64 value)
{
	static const u64 powers[] = { 0,    1e1,  1e2,	1e3,  1e4,  1e5,  1e6,	1e7,  1e8,  1e9,
				      1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19 };
	/* 1233 / 4096 approximates log10(2). */
	int guess = count_bits(value) * 1233 >> 12;

	return guess + (value >= powers[guess]);
}

void put__unsigned(struct buf *buf, u64 value, int width, char fill)
{
	char *p = start_number(buf, max(count_digits(value), width), fill);

	if (!p)
		return;
	for (; value >= 100; value /= 100) {
		u8 pair = value % 100;

		*--p = '0' + pair % 10;
		*--p = '0' + pair / 10;
	}
	*--p = '0' + (u8)value % 10;
	if (value >= 10)
		*--p = '0' + (u8)value / 10;
}

void put__signed(struct buf *buf, s64 value, int width, char fill)
{
	u64 size = value < 0 ? -(u64)value : (u64)value;

	if (value < 0) {
		put__repeat(buf, ' ', fill == ' ' ? width - 1 - count_digits(size) : 0);
		put__text(buf, "-");
		width = fill == ' ' ? 0 : width - 1;
	}
	put__unsigned(buf, size, width, fill);
}

void put__hex(struct buf *buf, u64 value, int width, char fill)
{
	char *p = start_number(buf, max((count_bits(value) + 3) / 4, width), fill);

	if (!p)
		return;
	do
		*--p = "0123456789abcdef"[value % 16];
	while (value /= 16);
}
