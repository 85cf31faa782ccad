// SPDX-License-Identifier: GPL-2.0-only
/* A perf map that changes while it is being read. */
#include "util/sym/jit.h"

#include <sys/mman.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "util/base/buf.h"

static int add_name(const struct jit_symbol *symbol, void *names)
{
	buf__printf(names, "%s;", symbol->name);
	return 0;
}

/* Replaces the map's contents with @text. The next read must give the names in @wanted. */
static void expect_names(struct jit_file *file, int fd, const char *text, const char *wanted)
{
	struct buf names = {};

	assert_int_equal(ftruncate(fd, 0), 0);
	assert_int_equal(pwrite(fd, text, strlen(text), 0), strlen(text));
	assert_int_equal(jit_file__read(file, fd, add_name, &names), 0);
	assert_string_equal(buf__text(&names), wanted);
	buf__exit(&names);
}

static void only_what_is_new_is_read(void **state __maybe_unused)
{
	const int fd = memfd_create("map", MFD_CLOEXEC);
	struct jit_file file = {};

	expect_names(&file, fd, "10 8 a\n", "a;");
	expect_names(&file, fd, "10 8 a\n", "");
	expect_names(&file, fd, "10 8 a\n20 8 b\n", "b;");
	/* Rewritten: longer, of the same size, and shorter. */
	expect_names(&file, fd, "10 8 first\n20 8 b\n30 8 c\n", "first;b;c;");
	expect_names(&file, fd, "10 8 other\n20 8 b\n30 8 d\n", "other;b;d;");
	expect_names(&file, fd, "10 8 e\n", "e;");
	jit_file__exit(&file);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_what_is_new_is_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
