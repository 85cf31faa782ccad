/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Memory for large tables. With transparent huge pages, filling a table takes one page fault for
 * each 2 MiB, and a lookup seldom misses the TLB.
 */
#ifndef UTIL_BASE_HUGE_PAGES_H
#define UTIL_BASE_HUGE_PAGES_H

#include "util/base/types.h"

#define HUGE_PAGE_SIZE ((size_t)(2 * MiB))

/* Like calloc(), and freed with free(). Asks for huge pages if the memory can fill one. */
void *huge_pages__calloc(size_t nr, size_t size);

#endif
