/* SPDX-License-Identifier: GPL-2.0-only */
/* cmocka, with the headers that it needs first, and a seeded source of test input. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "util/base/error.h"

#define UNIT_TEST(name) static void name(void **state __maybe_unused)

#define assert_contains(text, part)                                  \
	do {                                                         \
		if (!strstr(text, part))                             \
			fail_msg("\"%s\" lacks \"%s\"", text, part); \
	} while (0)

/* A number below @limit. The same @seed gives the same series everywhere. */
static inline unsigned int pick(unsigned short seed[3], unsigned int limit)
{
	return nrand48(seed) % limit;
}

#endif
