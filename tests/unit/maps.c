// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/maps.h"
#include "tests/unit/unit.h"

#define SPACE 64

/* Against a model that keeps the owner and offset of every address. */
UNIT_TEST(a_new_map_replaces_what_it_overlaps)
{
	unsigned short seed[3] = { 1, 2, 3 };
	struct maps *maps = maps__new(NULL);
	struct dso dsos[3], *owners[SPACE] = {};
	u64 offsets[SPACE] = {};

	for (int round = 0; round < 2000; round++) {
		struct map map = { .start = pick(seed, SPACE), .pgoff = pick(seed, 1000) };
		struct maps *copy;

		map.end = map.start + pick(seed, min_t(u64, 20, (SPACE - map.start + 1)));
		map.dso = pick(seed, 4) ? &dsos[pick(seed, 3)] : NULL;
		assert_int_equal(maps__insert(maps, map), 0);
		for (u64 ip = map.start; ip < map.end; ip++) {
			owners[ip] = map.dso;
			offsets[ip] = map__offset(&map, ip);
		}
		copy = maps__new(maps);
		for (u64 ip = 0; ip < SPACE; ip++) {
			const struct map *found = maps__find(copy, ip);

			assert_ptr_equal(found ? found->dso : NULL, owners[ip]);
			assert_true(!found || map__offset(found, ip) == offsets[ip]);
		}
		maps__put(copy);
	}
	maps__put(maps);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_new_map_replaces_what_it_overlaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
