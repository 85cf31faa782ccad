// SPDX-License-Identifier: GPL-2.0-only
/* Filters and periods, as they are applied to the samples that gates send. */
#include "util/event/selection.h"

#include "tests/unit/unit.h"
#include "util/base/buf.h"

struct record {
	u32 common[2];
	s16 small;
	u16 flags;
	u32 path_loc;
	char name[8];
	char path[16];
};

static const char format[] = "name: e\nID: 1\nformat:\n"
			     "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
			     "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
			     "\tfield:short small;\toffset:8;\tsize:2;\tsigned:1;\n"
			     "\tfield:unsigned short flags;\toffset:10;\tsize:2;\tsigned:0;\n"
			     "\tfield:__data_loc char[] path;\toffset:12;\tsize:4;\tsigned:0;\n"
			     "\tfield:char name[8];\toffset:16;\tsize:8;\tsigned:0;\n\n"
			     "print fmt: \"%d\", REC->small\n";

static const struct record example = {
	.small = -2,
	.flags = 0x8001,
	.path_loc = 12 << 16 | offsetof(struct record, path),
	.name = { 'f', 'u', 'l', 'l', 'n', 'a', 'm', 'e' },
	.path = "/etc/passwd",
};

static bool matches(const char *text)
{
	static const char comm[16] = "bash";
	struct error err;
	struct record_filter *filter = record_filter__new(text, format, &err);
	bool result;

	if (!filter)
		fail_msg("%s: %s", text, err.message);
	result =
		record_filter__match(filter, &(struct filtered_record){ (const u8 *)&example,
									sizeof(example), comm, 3 });
	record_filter__delete(filter);
	return result;
}

static const struct {
	const char *text;
	bool holds;
} comparisons[] = {
	{ "small < 0", true },
	{ "small>=-1", false },
	{ "small == -2", true },
	{ "flags > 32767", true },
	{ "flags & 0x8000", true },
	{ "flags & 06", false },
	{ "name == \"fullname\"", true },
	{ "name != 'full'", true },
	{ "path ~ \"/etc/*\"", true },
	{ "path ~ \"!*wd\"", false },
	{ "comm == \"bash\"", true },
	{ "CPU != 3", false },
};

static bool write_list(struct buf *text, unsigned short seed[3], int depth);

static bool write_term(struct buf *text, unsigned short seed[3], int depth)
{
	const unsigned int which = pick(seed, ARRAY_SIZE(comparisons));
	const bool negated = pick(seed, 2);
	bool holds;

	if (!depth || pick(seed, 2)) {
		buf__printf(text, "%s", comparisons[which].text);
		return comparisons[which].holds;
	}
	buf__printf(text, negated ? "!(" : " ( ");
	holds = write_list(text, seed, depth - 1);
	buf__printf(text, ")");
	return holds != negated;
}

/* Returns whether what it has written holds, by C's rules. */
static bool write_list(struct buf *text, unsigned short seed[3], int depth)
{
	bool any = false, all = write_term(text, seed, depth);

	for (unsigned int more = pick(seed, 4); more; more--) {
		const bool alternative = pick(seed, 2);

		buf__printf(text, alternative ? " || " : "&&");
		any |= alternative && all;
		all = write_term(text, seed, depth) && (alternative || all);
	}
	return any || all;
}

UNIT_TEST(expressions_have_the_value_that_c_gives_them)
{
	unsigned short seed[3] = { 1, 2, 3 };

	for (int i = 0; i < 500; i++) {
		struct buf text = {};
		const bool holds = write_list(&text, seed, i % 4);

		if (matches(buf__text(&text)) != holds)
			fail_msg("%s is not %d", buf__text(&text), holds);
		buf__exit(&text);
	}
}

UNIT_TEST(a_bad_filter_is_refused_with_its_cause)
{
	static const char *const cases[][2] = {
		{ "nope == 1", "no such field" },
		{ "small 1", "a comparison is missing" },
		{ "flags == -1", "does not fit" },
		{ "name == 1", "no number" },
		{ "small == \"1\"", "no string" },
		{ "name == \"a", "a quote is missing" },
		{ "(small < 0", "a ) is missing" },
		{ "small < 0 flags", "&& or || is missing" },
		{ "small < 0 &&", "there is no such" },
	};
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_null(record_filter__new(cases[i][0], format, &err));
		assert_contains(err.message, cases[i][1]);
	}
}

UNIT_TEST(the_periods_of_samples_add_up_to_the_hits)
{
	struct selection selection = { .period = 10 };
	unsigned short seed[3] = { 4, 5, 6 };
	u64 hits[3] = {}, periods[3] = {};

	for (int i = 0; i < 1000; i++) {
		const u32 cpu = pick(seed, 3), weight = pick(seed, 25);

		hits[cpu] += weight;
		periods[cpu] += selection__sample(&selection, cpu, i, weight);
		assert_int_equal(periods[cpu], hits[cpu] / 10 * 10);
	}
	selection__exit(&selection);
}

UNIT_TEST(a_frequency_gathers_the_hits_between_samples)
{
	struct selection selection = { .interval = 100 };

	assert_int_equal(selection__sample(&selection, 0, 1000, 1), 1);
	assert_int_equal(selection__sample(&selection, 0, 1050, 1), 0);
	assert_int_equal(selection__sample(&selection, 1, 1060, 1), 1);
	assert_int_equal(selection__sample(&selection, 0, 1099, 1), 0);
	assert_int_equal(selection__sample(&selection, 0, 1100, 1), 3);
	selection__exit(&selection);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(expressions_have_the_value_that_c_gives_them),
		cmocka_unit_test(a_bad_filter_is_refused_with_its_cause),
		cmocka_unit_test(the_periods_of_samples_add_up_to_the_hits),
		cmocka_unit_test(a_frequency_gathers_the_hits_between_samples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
