/* SPDX-License-Identifier: GPL-2.0-only */
/* The units of sample weights and other amounts. */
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

/* Infers a unit from the words in a field's or map's @name, such as delay_us or bytes_req. */
enum unit unit__of_name(const char *name);
/* Returns "nanoseconds", "bytes" and so on, or "count" for UNIT_NONE. */
const char *unit__name(enum unit unit);
/* Appends @value scaled, as in "12.4 ms" or "3.1 MiB". With UNIT_NONE it is not scaled. */
void unit__add(struct buf *out, long double value, enum unit unit);

/* Returns the number of nanoseconds in one @unit, or 0 if it is not a unit of time. */
static inline u64 unit__nanoseconds(enum unit unit)
{
	return unit == UNIT_NS ? 1 : unit == UNIT_US ? 1000 : unit == UNIT_MS ? NSEC_PER_MSEC : 0;
}

#endif
