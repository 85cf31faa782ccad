// SPDX-License-Identifier: GPL-2.0-only
/* Which threads are known to have inherited their events, among threads that the test starts. */
#include "util/run/heirs.h"

#include <pthread.h>
#include <unistd.h>

#include "tests/unit/unit.h"

/* A line of threads, each of which starts the next and waits for it. */
struct line {
	struct heirs heirs;
	struct perf_cpu_map *cpus;
	const char *follows; /* a letter for each thread: 'f' if it is followed */
	pid_t tids[8];
	size_t nr;
};

static void *descend(void *arg)
{
	struct line *line = arg;
	pthread_t next;

	line->tids[line->nr] = gettid();
	if (line->follows[line->nr++] == 'f')
		heirs__follow(&line->heirs, line->cpus, gettid());
	if (line->follows[line->nr] && !pthread_create(&next, NULL, descend, line))
		pthread_join(next, NULL);
	return NULL;
}

/* @expected has a letter for each thread: 'h' if it must be an heir, and '-' if it must not. */
static void expect_heirs(const char *follows, const char *expected)
{
	struct line line = { .follows = follows };
	char found[ARRAY_SIZE(line.tids) + 1] = "";
	struct error err;

	if (geteuid())
		skip();
	assert_int_equal(cpus__online(&line.cpus, NULL, &err), 0);
	descend(&line);
	for (size_t i = 0; i < line.nr; i++)
		found[i] = heirs__include(&line.heirs, line.tids[i]) ? 'h' : '-';
	heirs__exit(&line.heirs);
	perf_cpu_map__put(line.cpus);
	assert_string_equal(found, expected);
}

UNIT_TEST(there_are_none_without_a_followed_thread)
{
	expect_heirs("----", "----");
}

/* The child may have been half made when its parent's events were opened. */
UNIT_TEST(only_the_child_of_a_followed_thread_is_in_doubt)
{
	expect_heirs("-f---", "---hh");
}

UNIT_TEST(following_a_thread_that_had_inherited_does_not_renew_the_doubt)
{
	expect_heirs("fff--", "--hhh");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(there_are_none_without_a_followed_thread),
		cmocka_unit_test(only_the_child_of_a_followed_thread_is_in_doubt),
		cmocka_unit_test(following_a_thread_that_had_inherited_does_not_renew_the_doubt),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
