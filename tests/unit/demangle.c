// SPDX-License-Identifier: GPL-2.0-only
#include "util/sym/demangle.h"
#include "tests/unit/unit.h"

static void expect_name(const char *symbol, bool params, const char *wanted)
{
	char *name = demangle(symbol, params);

	assert_non_null(name);
	assert_string_equal(name, wanted);
	free(name);
}

UNIT_TEST(cxx_and_rust_names_are_demangled)
{
	expect_name("_ZN2ns3addEii", false, "ns::add");
	expect_name("_ZN2ns3addEii", true, "ns::add(int, int)");
	expect_name("_Znwm@plt", false, "operator new@plt");
	expect_name("_ZN4core3fmt5write17h0123456789abcdefE", false, "core::fmt::write");
	expect_name("_RNvCs1234_7mycrate3foo", false, "mycrate::foo");
	assert_null(demangle("main", false));
	assert_null(demangle("_start", false));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cxx_and_rust_names_are_demangled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
