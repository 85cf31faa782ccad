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

#define KiB 1024ULL
#define MiB (1024 * KiB)
#define GiB (1024 * MiB)

#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC  1000000000ULL

#endif
