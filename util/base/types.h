/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's integer types and small macros, from the headers that come with libperf. */
#ifndef UTIL_BASE_TYPES_H
#define UTIL_BASE_TYPES_H

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include <linux/compiler.h>
#include <linux/kernel.h>
#include <linux/types.h>

/* A three-way comparison that gives -1, 0 or 1, for qsort() and bsearch(). */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define CACHE_LINE 64

#define KiB 1024ULL
#define MiB (1024 * KiB)
#define GiB (1024 * MiB)

#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC  1000000000ULL

/* Sign-extends or zero-extends the low @bits of @value. @bits is from 1 to 64. */
static inline u64 extend_bits(u64 value, unsigned int bits, bool is_signed)
{
	value <<= 64 - bits;
	return is_signed ? (u64)((s64)value >> (64 - bits)) : value >> (64 - bits);
}

#endif
