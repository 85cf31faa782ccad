// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/vec.h"

#include <string.h>

void *vec__push_bytes(void **items, size_t *nr, size_t *cap, size_t size)
{
	if (*nr == *cap) {
		size_t new_cap = *cap ? 2 * *cap : 8;
		void *grown = reallocarray(*items, new_cap, size);

		if (!grown)
			return NULL;
		*items = grown;
		*cap = new_cap;
	}
	return memset((char *)*items + (*nr)++ * size, 0, size);
}
