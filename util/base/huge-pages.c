// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/huge-pages.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *huge_pages__calloc(size_t nr, size_t size)
{
	size_t total;
	void *memory;

	if (__builtin_mul_overflow(nr, size, &total) || total < HUGE_PAGE_SIZE)
		return calloc(nr, size);
	if (posix_memalign(&memory, HUGE_PAGE_SIZE, total))
		return NULL;
	/* This fails on a kernel without them, and small pages serve as well. */
	madvise(memory, total, MADV_HUGEPAGE);
	return memset(memory, 0, total);
}
