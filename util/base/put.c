// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/put.h"

/* A sign and the 20 digits of UINT64_MAX. */
#define MAX_DIGITS 21

void put__repeat(struct buf *buf, char c, long count)
{
	char *room = count > 0 ? put__room(buf, count) : NULL;

	if (room) {
		memset(room, c, count);
		put__commit(buf, count);
	}
}

static inline void put_number(struct buf *buf, u64 value, unsigned int base, bool negative,
			      int width, char fill)
{
	char *start = put__room(buf, max(width, MAX_DIGITS)), *p;
	int len = 1 + negative;

	if (!start)
		return;
	for (u64 rest = value; rest >= base; rest /= base)
		len++;
	len = max(len, width);
	p = start + len;
	do {
		*--p = "0123456789abcdef"[value % base];
		value /= base;
	} while (value);
	if (negative && fill == '0')
		*start++ = '-';
	else if (negative)
		*--p = '-';
	while (p > start)
		*--p = fill;
	put__commit(buf, len);
}

void put__unsigned(struct buf *buf, u64 value, int width, char fill)
{
	put_number(buf, value, 10, false, width, fill);
}

void put__signed(struct buf *buf, s64 value, int width, char fill)
{
	put_number(buf, value < 0 ? -(u64)value : (u64)value, 10, value < 0, width, fill);
}

void put__hex(struct buf *buf, u64 value, int width, char fill)
{
	put_number(buf, value, 16, false, width, fill);
}
