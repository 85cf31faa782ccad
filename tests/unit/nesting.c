// SPDX-License-Identifier: GPL-2.0-only
/* Slices whose times are a little off. */
#include "util/export/nesting.h"

#include "tests/unit/unit.h"

#define MS NSEC_PER_MSEC

static void expect(struct nesting *nesting, struct slice given, struct slice wanted)
{
	const struct slice got = nesting__add(nesting, given);

	assert_int_equal(got.start, wanted.start);
	assert_int_equal(got.end, wanted.end);
}

static void expect_kept(struct nesting *nesting, u64 start, u64 end)
{
	expect(nesting, (struct slice){ start, end }, (struct slice){ start, end });
}

UNIT_TEST(a_late_call_moves_around_its_first_block)
{
	struct nesting nesting = {};

	expect_kept(&nesting, 10 * MS, 15 * MS);
	expect_kept(&nesting, 16 * MS, 17 * MS);
	expect(&nesting, (struct slice){ 10 * MS + 1500, 18 * MS },
	       (struct slice){ 10 * MS, 18 * MS - 1500 });
	expect(&nesting, (struct slice){ 10 * MS + 9000, 18 * MS },
	       (struct slice){ 10 * MS, 18 * MS - 1500 });
}

UNIT_TEST(a_slice_starts_after_the_one_before)
{
	struct nesting nesting = {};

	for (u64 i = 0; i < 100; i++)
		expect_kept(&nesting, i * MS, (i + 1) * MS);
	expect(&nesting, (struct slice){ 100 * MS - 700, 105 * MS },
	       (struct slice){ 100 * MS, 105 * MS });
}

UNIT_TEST(a_real_overlap_stays)
{
	struct nesting nesting = {};

	expect_kept(&nesting, 10 * MS, 20 * MS);
	expect_kept(&nesting, 15 * MS, 25 * MS);
	expect_kept(&nesting, 5 * MS, 30 * MS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_late_call_moves_around_its_first_block),
		cmocka_unit_test(a_slice_starts_after_the_one_before),
		cmocka_unit_test(a_real_overlap_stays),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
