// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/weight-cache.h"
#include "tests/unit/unit.h"

/* More than it holds, so that it grows, starts anew, and meets earlier stacks again. */
#define STACKS 37500

UNIT_TEST(every_weight_reaches_its_target)
{
	struct weight *got = calloc(STACKS, sizeof(*got)),
		      *wanted = calloc(STACKS, sizeof(*wanted));
	unsigned short seed[3] = { 7 };
	struct weight_cache cache = {};
	size_t started = 0;

	for (int i = 0; i < 5 * STACKS; i++) {
		const unsigned int stack = pick(seed, STACKS);
		const struct weight weight = { pick(seed, 3), 1 };
		struct fingerprint print = {};

		fingerprint__add(&print, stack, 0);
		weight__add(&wanted[stack], weight);
		if (weight_cache__add(&cache, print, weight))
			continue;
		assert_int_equal(weight_cache__start(&cache, print, weight, &got[stack]), 0);
		started++;
	}
	weight_cache__flush(&cache);
	assert_memory_equal(got, wanted, STACKS * sizeof(*got));
	assert_in_range(started, STACKS + 1, 3 * STACKS);
	free(got);
	free(wanted);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(every_weight_reaches_its_target) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
