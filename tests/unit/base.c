// SPDX-License-Identifier: GPL-2.0-only
#include "tests/unit/unit.h"
#include "util/base/text.h"

UNIT_TEST(control_characters_are_escaped)
{
	char *text = text__escape("a\n\x1b[2J\xc2\x9b\t\xc3\xa9");

	assert_string_equal(text, "a\\x0a\\x1b[2J\\xc2\\x9b\t\xc3\xa9");
	free(text);

	/* A C1 byte that is part of a character stays, as does other text that is not UTF-8. */
	text = text__escape("\x9b[ \xc3\x9b \xe2\x9b[ \xc0\x9b \xe9\xff \xf0\x9f\x98");
	assert_string_equal(text, "\\x9b[ \xc3\x9b \xe2\\x9b[ \xc0\\x9b \xe9\xff \xf0\\x9f\\x98");
	free(text);
}

UNIT_TEST(numbers_are_decimal_or_hex)
{
	static const char *const bad[] = {
		"", "-1", "+1", " 1", "1x", "0x", "18446744073709551616"
	};
	u64 value;

	assert_true(text__to_u64("010", &value) && value == 10);
	assert_true(text__to_u64("0xfF", &value) && value == 255);
	assert_true(text__to_u64("18446744073709551615", &value) && value == UINT64_MAX);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(text__to_u64(bad[i], &value));
}

UNIT_TEST(sizes_take_units)
{
	u64 bytes;

	assert_true(text__to_size("512", &bytes) && bytes == 512);
	assert_true(text__to_size("512B", &bytes) && bytes == 512);
	assert_true(text__to_size("3k", &bytes) && bytes == 3072);
	assert_true(text__to_size("2MB", &bytes) && bytes == 2097152);
	assert_true(text__to_size("1 GiB", &bytes) && bytes == 1073741824);
	assert_false(text__to_size("1.5M", &bytes));
	assert_false(text__to_size("1iB", &bytes));
	assert_false(text__to_size("99999999999G", &bytes));
}

UNIT_TEST(durations_need_units)
{
	static const char *const refused[] = { "",     "5",	"ms",	 ".s",	   "-1ms",
					       "1,5s", "1e3ns", "5 min", "1.2.3s", "18446744074s" };
	u64 ns;

	assert_true(text__to_duration("0", &ns) && ns == 0);
	assert_true(text__to_duration("7ns", &ns) && ns == 7);
	assert_true(text__to_duration("100us", &ns) && ns == 100000);
	assert_true(text__to_duration("010\u00b5s", &ns) && ns == 10000);
	assert_true(text__to_duration("1.5 MS\r", &ns) && ns == 1500000);
	assert_true(text__to_duration(".0000000019s", &ns) && ns == 1);
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		assert_false(text__to_duration(refused[i], &ns));
}

UNIT_TEST(a_long_error_keeps_its_subject_and_cause)
{
	struct error err;

	assert_int_equal(error__sys(&err, ENOENT, "cannot open %9000s", "x"), -ENOENT);
	assert_int_equal(error__prefix(&err, "a.o"), -ENOENT);
	assert_ptr_equal(strstr(err.message, "a.o: cannot open"), err.message);
	assert_true(text__ends_with(err.message, "x: No such file or directory"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(control_characters_are_escaped),
		cmocka_unit_test(numbers_are_decimal_or_hex),
		cmocka_unit_test(sizes_take_units),
		cmocka_unit_test(durations_need_units),
		cmocka_unit_test(a_long_error_keeps_its_subject_and_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
