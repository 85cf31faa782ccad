// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/maps.h"
#include "tests/unit/unit.h"

#define SPACE  64
#define COPIES 4

/* Maps, with a model that keeps the owner and offset of every address. */
struct modelled {
	struct maps *maps;
	struct dso *owners[SPACE];
	u64 offsets[SPACE];
};

static void insert(struct modelled *space, struct map map)
{
	assert_int_equal(maps__insert(space->maps, map), 0);
	for (u64 ip = map.start; ip < map.end; ip++) {
		space->owners[ip] = map.dso;
		space->offsets[ip] = map__offset(&map, ip);
	}
}

static void compare(const struct modelled *space)
{
	for (u64 ip = 0; ip < SPACE; ip++) {
		const struct map *found = maps__find(space->maps, ip);

		assert_ptr_equal(found ? found->dso : NULL, space->owners[ip]);
		assert_true(!found || map__offset(found, ip) == space->offsets[ip]);
	}
}

/* The spaces are copies of each other, and a change to one must not show in another. */
UNIT_TEST(a_new_map_replaces_what_it_overlaps)
{
	unsigned short seed[3] = { 1, 2, 3 };
	struct modelled spaces[COPIES] = {};
	struct dso dsos[3];

	for (int i = 0; i < COPIES; i++)
		spaces[i].maps = maps__new(NULL);
	for (int round = 0; round < 4000; round++) {
		struct map map = { .start = pick(seed, SPACE), .pgoff = pick(seed, 1000) };
		struct modelled *changed = &spaces[pick(seed, COPIES)];

		if (!pick(seed, 8)) {
			struct maps *old = changed->maps;

			*changed = spaces[pick(seed, COPIES)];
			changed->maps = maps__new(changed->maps);
			maps__put(old);
		}
		map.end = map.start + pick(seed, min_t(u64, 20, (SPACE - map.start + 1)));
		map.dso = pick(seed, 4) ? &dsos[pick(seed, 3)] : NULL;
		insert(changed, map);
		for (int i = 0; i < COPIES; i++)
			compare(&spaces[i]);
	}
	for (int i = 0; i < COPIES; i++)
		maps__put(spaces[i].maps);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_new_map_replaces_what_it_overlaps),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
