// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/stack-cache.h"
#include "tests/unit/unit.h"

#define LOOKUPS 1000000

/* Looks up random stacks out of @nr_stacks. Returns how many lookups found nothing. */
static size_t count_misses(unsigned int nr_stacks)
{
	unsigned short seed[3] = { 7 };
	struct stack_cache cache = {};
	size_t misses = 0;

	for (int i = 0; i < LOOKUPS; i++) {
		const unsigned int stack = pick(seed, nr_stacks) + 1;
		struct fingerprint print = {};
		struct cached_stack *cached;

		fingerprint__add(&print, stack, 0);
		cached = stack_cache__findnew(&cache, print);
		assert_non_null(cached);
		if (!cached->number) {
			cached->number = stack;
			misses++;
		}
		assert_int_equal(cached->number, stack);
	}
	stack_cache__exit(&cache);
	return misses;
}

UNIT_TEST(a_stack_that_fits_is_missed_once)
{
	assert_int_equal(count_misses(20000), 20000);
}

UNIT_TEST(a_full_cache_starts_again)
{
	assert_in_range(count_misses(2 * STACK_CACHE_SLOTS), 2 * STACK_CACHE_SLOTS, LOOKUPS - 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stack_that_fits_is_missed_once),
		cmocka_unit_test(a_full_cache_starts_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
