// SPDX-License-Identifier: GPL-2.0-only
/* The attrs of events that need no counter to be built. The numbers are perf_event_open(2)'s. */
#include "util/event/attr.h"

#include <linux/hw_breakpoint.h>

#include "tests/unit/unit.h"
#include "util/sys/pmu.h"

static struct perf_event_attr attr_of(const char *text)
{
	const struct kernel_features kernel = { .max_frequency = 100000 };
	struct perf_event_attr attr;
	struct evlist evlist = {};
	struct error err;

	if (evlist__add(&evlist, evsel__from_text(text, &(struct sampling){}, &err), &err) ||
	    evlist__configure(&evlist, &(struct attr_opts){ .kernel = &kernel }, &err))
		fail_msg("%s", err.message);
	attr = evlist__at(&evlist, 0)->attr;
	evlist__exit(&evlist);
	return attr;
}

UNIT_TEST(names_give_the_kernels_numbers)
{
	static const struct {
		const char *name;
		u32 type;
		u64 config;
	} cases[] = {
		{ "cycles", 0, 0 },
		{ "cpu-cycles", 0, 0 },
		{ "instructions", 0, 1 },
		{ "cache-misses", 0, 3 },
		{ "branches", 0, 4 },
		{ "branch-misses", 0, 5 },
		{ "ref-cycles", 0, 9 },
		{ "cpu-clock", 1, 0 },
		{ "cs", 1, 3 },
		{ "major-faults", 1, 6 },
		{ "L1-dcache-loads", 3, 0 },
		{ "L1-icache-load-misses", 3, 0x10001 },
		{ "LLC-store-misses", 3, 0x10102 },
		{ "dTLB-prefetches", 3, 0x203 },
		{ "branch-load-misses", 3, 0x10005 },
		{ "r1a8", 4, 0x1a8 },
		{ "r0xffffffffffffffff", 4, UINT64_MAX },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct perf_event_attr attr = attr_of(cases[i].name);

		assert_int_equal(attr.type, cases[i].type);
		assert_int_equal(attr.config, cases[i].config);
		assert_true(attr.freq);
	}
}

UNIT_TEST(modifiers_exclude_the_rest)
{
	struct perf_event_attr attr = attr_of("cycles:upp");

	assert_true(!attr.exclude_user && attr.exclude_kernel && attr.exclude_hv);
	assert_int_equal(attr.precise_ip, 2);
	attr = attr_of("cycles/period=1000/k");
	assert_true(attr.exclude_user && !attr.exclude_kernel && !attr.freq);
	assert_int_equal(attr.sample_period, 1000);
	attr = attr_of("cycles:p");
	assert_true(!attr.exclude_user && !attr.exclude_kernel && attr.exclude_guest);
}

UNIT_TEST(breakpoints_have_perfs_defaults)
{
	struct perf_event_attr attr = attr_of("mem:0x1000");

	assert_true(attr.bp_addr == 0x1000 && attr.bp_len == 4 && attr.bp_type == HW_BREAKPOINT_RW);
	assert_true(attr.sample_period == 1 && !attr.freq);
	attr = attr_of("mem:4096:x");
	assert_true(attr.bp_addr == 4096 && attr.bp_len == 8 && attr.bp_type == HW_BREAKPOINT_X);
	attr = attr_of("mem:0x1000/2:w:u");
	assert_true(attr.bp_len == 2 && attr.bp_type == HW_BREAKPOINT_W && attr.exclude_kernel);
}

/* AMD's event select is split in two like this. */
UNIT_TEST(a_pmu_term_fills_its_ranges_of_bits)
{
	struct event_config attr = { .config = 0xff00 };
	u64 *const words[] = { &attr.config, &attr.config1, &attr.config2 };
	struct error err;

	assert_int_equal(pmu__set_bits("config:0-7,32-35", 0xabc, words, &err), 0);
	assert_int_equal(attr.config, 0xa0000ffbc);
	assert_int_equal(pmu__set_bits("config1:63", 1, words, &err), 0);
	assert_int_equal(attr.config1, 1ULL << 63);
	assert_int_equal(pmu__set_bits("config:8-15", 0x100, words, &err), -ERANGE);
	assert_contains(err.message, "does not fit");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_give_the_kernels_numbers),
		cmocka_unit_test(modifiers_exclude_the_rest),
		cmocka_unit_test(breakpoints_have_perfs_defaults),
		cmocka_unit_test(a_pmu_term_fills_its_ranges_of_bits),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
