// SPDX-License-Identifier: GPL-2.0-only
#include "util/export/nesting.h"

#include <string.h>

struct slice nesting__add(struct nesting *nesting, struct slice slice)
{
	const u64 latest_end = nesting->nr ? nesting->slices[nesting->nr - 1].end : 0;
	const struct slice *other;

	while (nesting->nr && nesting->slices[nesting->nr - 1].start >= slice.start)
		nesting->nr--;
	other = nesting->nr ? &nesting->slices[nesting->nr - 1] : NULL;
	if (other && other->end > slice.start && other->end <= slice.end) {
		const u64 late = slice.start - other->start, early = other->end - slice.start;

		if (late <= early && late <= NESTING_SLACK) {
			slice = (struct slice){ other->start, max(slice.end - late, latest_end) };
			nesting->nr--;
		} else if (early <= NESTING_SLACK) {
			slice.start = other->end;
		}
	}
	if (nesting->nr == NESTING_SLICES)
		memmove(nesting->slices, nesting->slices + 1, --nesting->nr * sizeof(slice));
	return nesting->slices[nesting->nr++] = slice;
}
