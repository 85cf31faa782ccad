// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/hash-map.h"
#include "tests/unit/unit.h"

UNIT_TEST(values_stay_put_and_keep_their_order)
{
	struct hash_map map = {};
	u64 *first = NULL, next = 0;
	bool added;

	for (u64 i = 0; i < 10000; i++) {
		u64 key = i << 32, *value = hash_map__findnew(&map, &key, sizeof(key), 8, &added);

		assert_true(added && *value == 0);
		*value = i;
		first = first ?: value;
	}
	assert_ptr_equal(hash_map__findnew(&map, &next, sizeof(next), 8, &added), first);
	assert_false(added);
	hash_map__for_each(u64, value, &map) {
		assert_int_equal(*value, next++);
		assert_ptr_equal(hash_map__find(&map, hash_map__key(value), sizeof(u64)), value);
	}
	assert_int_equal(next, 10000);
	hash_map__exit(&map);
}

UNIT_TEST(keys_of_different_lengths_differ)
{
	static const char zeroes[64];
	struct hash_map map = {};

	for (size_t len = 0; len < sizeof(zeroes); len++) {
		assert_null(hash_map__find(&map, zeroes, len));
		assert_non_null(hash_map__findnew(&map, zeroes, len, 0, NULL));
	}
	assert_int_equal(map.nr, sizeof(zeroes));
	assert_string_equal(hash_map__key(hash_map__findnew(&map, "abcdefghi", 8, 1, NULL)),
			    "abcdefgh");
	hash_map__exit(&map);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(values_stay_put_and_keep_their_order),
		cmocka_unit_test(keys_of_different_lengths_differ),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
