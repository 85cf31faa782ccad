/* SPDX-License-Identifier: GPL-2.0-only */
/* What a weight is an amount of. */
#ifndef UTIL_WEIGH_UNIT_H
#define UTIL_WEIGH_UNIT_H

#include "util/base/buf.h"

enum unit {
	UNIT_NONE,
	UNIT_NS,
	UNIT_US,
	UNIT_MS,
	UNIT_BYTES,
};

/* By the words of a field's or a map's name, as in delay_us and bytes_req. */
enum unit unit__of_name(const char *name);
/* "nanoseconds", "bytes" and so on, or "count". */
const char *unit__name(enum unit unit);
/* Adds "12.4 ms" or "3.1 MiB". With UNIT_NONE, a whole number keeps all its digits. */
void unit__add(struct buf *out, long double value, enum unit unit);

/* How many nanoseconds it is, or 0 if it is no time. */
static inline u64 unit__nanoseconds(enum unit unit)
{
	return unit == UNIT_NS ? 1 : unit == UNIT_US ? 1000 : unit == UNIT_MS ? NSEC_PER_MSEC : 0;
}

#endif
