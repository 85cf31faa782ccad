// SPDX-License-Identifier: GPL-2.0-only
/* Units, percentiles and buckets. */
#include "tests/unit/unit.h"
#include "util/weigh/distribution.h"
#include "util/weigh/unit.h"

static void names_give_units(void **state __maybe_unused)
{
	static const struct {
		const char *name;
		enum unit unit;
	} cases[] = {
		{ "ns", UNIT_NS },
		{ "delay_US", UNIT_US },
		{ "wait.msecs", UNIT_MS },
		{ "bytes_req", UNIT_BYTES },
		{ "status", UNIT_NONE },
		{ "items", UNIT_NONE },
		{ "count_by_size", UNIT_NONE },
		{ "calls_per_ms", UNIT_NONE },
		{ "_", UNIT_NONE },
		{ "", UNIT_NONE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(unit__of_name(cases[i].name), cases[i].unit);
}

static void amounts_are_scaled(void **state __maybe_unused)
{
	static const struct {
		long double value;
		enum unit unit;
		const char *text;
	} cases[] = {
		{ 0, UNIT_NS, "0 ns" },
		{ 999, UNIT_US, "999 us" },
		{ 999960, UNIT_NS, "1 ms" },
		{ 12350000, UNIT_NS, "12.4 ms" },
		{ -7200000, UNIT_MS, "-7200 s" },
		{ 1023, UNIT_BYTES, "1023 B" },
		{ 3250586, UNIT_BYTES, "3.1 MiB" },
		{ UINT64_MAX, UNIT_NONE, "18446744073709551615" },
		{ 2.25, UNIT_NONE, "2.3" },
	};
	struct buf text = {};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		buf__truncate(&text, 0);
		unit__add(&text, cases[i].value, cases[i].unit);
		assert_string_equal(buf__text(&text), cases[i].text);
	}
	buf__exit(&text);
}

static size_t count_within(const values_t *values, bool is_signed, __int128 low, __int128 high)
{
	size_t count = 0;

	vec__for_each(value, values) {
		const __int128 wide = is_signed ? (__int128)(s64)*value : (__int128)*value;

		count += wide >= low && wide <= high;
	}
	return count;
}

static void check_spread(values_t *values, bool is_signed)
{
	const struct distribution spread = distribution__new(values, is_signed);
	buckets_t buckets = {};
	size_t total = 0;

	for (unsigned int percent = 1; percent <= 100; percent += 11) {
		const __int128 found = distribution__percentile(&spread, percent);

		assert_true(100 * count_within(values, is_signed, INT64_MIN, found) >=
			    percent * values->nr);
		assert_true(100 * count_within(values, is_signed, INT64_MIN, found - 1) <
			    percent * values->nr);
	}
	assert_int_equal(distribution__fill_buckets(&spread, &buckets), 0);
	vec__for_each(bucket, &buckets) {
		assert_int_equal(bucket->count,
				 count_within(values, is_signed, bucket->low, bucket->high));
		total += bucket->count;
	}
	assert_int_equal(total, values->nr);
	vec__exit(&buckets);
}

static void percentiles_and_buckets_fit_any_values(void **state __maybe_unused)
{
	static const u64 ends[] = { 0, 1, INT64_MAX, 1ULL << 63, UINT64_MAX };
	unsigned short seed[3] = { 1, 2, 3 };
	values_t values = {};

	for (int round = 0; round < 400; round++) {
		const u64 bits = (u64)jrand48(seed) << 32 ^ (u32)jrand48(seed);

		values.nr = round % 40 ? values.nr : 0;
		assert_int_equal(
			vec__append(&values, round % 7 ? (u64)((s64)bits >> nrand48(seed) % 64) :
							 ends[round % ARRAY_SIZE(ends)]),
			0);
		check_spread(&values, false);
		check_spread(&values, true);
	}
	vec__exit(&values);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_give_units),
		cmocka_unit_test(amounts_are_scaled),
		cmocka_unit_test(percentiles_and_buckets_fit_any_values),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
