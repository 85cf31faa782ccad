// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/vec.h"

#include <string.h>

/* Many vectors never hold more than an item or two. */
#define FIRST_BYTES 64

int vec__grow(void **items, size_t *cap, size_t at_least, size_t size)
{
	size_t new_cap = max(at_least, *cap ? 2 * *cap : DIV_ROUND_UP(FIRST_BYTES, size));
	void *grown = reallocarray(*items, new_cap, size);

	if (!grown)
		return -ENOMEM;
	*items = grown;
	*cap = new_cap;
	return 0;
}

void *vec__push_bytes(void **items, size_t *nr, size_t *cap, size_t size)
{
	if (*nr == *cap && vec__grow(items, cap, *nr + 1, size))
		return NULL;
	return memset((char *)*items + (*nr)++ * size, 0, size);
}
