// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/maps.h"

#include <string.h>

static size_t first_ending_after(const struct maps *maps, u64 addr)
{
	size_t low = 0, high = maps->list.nr;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (maps->list.items[mid].end <= addr)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

const struct map *maps__find(const struct maps *maps, u64 ip)
{
	size_t at = first_ending_after(maps, ip);

	return at < maps->list.nr && maps->list.items[at].start <= ip ? &maps->list.items[at] :
									NULL;
}

/* Replaces the maps from index @first up to, but not including, @last by the @nr maps at @with. */
static int splice(struct maps *maps, size_t first, size_t last, const struct map *with, size_t nr)
{
	size_t tail = maps->list.nr - last, total = first + nr + tail;

	if (vec__reserve(&maps->list, nr))
		return -ENOMEM;
	if (maps->list.items) {
		memmove(maps->list.items + first + nr, maps->list.items + last,
			tail * sizeof(*with));
		memcpy(maps->list.items + first, with, nr * sizeof(*with));
	}
	maps->list.nr = total;
	return 0;
}

int maps__insert(struct maps *maps, struct map map)
{
	size_t first = first_ending_after(maps, map.start), last = first, nr = 0;
	const struct map *old = maps->list.items;
	struct map pieces[3];

	if (map.end <= map.start)
		return 0;
	while (last < maps->list.nr && old[last].start < map.end)
		last++;
	if (first < last && old[first].start < map.start) {
		pieces[nr] = old[first];
		pieces[nr++].end = map.start;
	}
	if (map.dso)
		pieces[nr++] = map;
	if (first < last && old[last - 1].end > map.end) {
		pieces[nr] = old[last - 1];
		pieces[nr].pgoff = map__offset(&old[last - 1], map.end);
		pieces[nr++].start = map.end;
	}
	return splice(maps, first, last, pieces, nr);
}

struct maps *maps__new(const struct maps *from)
{
	struct maps *maps = calloc(1, sizeof(*maps));

	if (!maps)
		return NULL;
	maps->users = 1;
	if (!from || !from->list.nr)
		return maps;
	maps->version = from->version;
	if (splice(maps, 0, 0, from->list.items, from->list.nr)) {
		maps__put(maps);
		return NULL;
	}
	return maps;
}

void maps__put(struct maps *maps)
{
	if (!maps || --maps->users)
		return;
	vec__exit(&maps->list);
	free(maps);
}
