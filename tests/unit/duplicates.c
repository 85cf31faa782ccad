// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/duplicates.h"

#include <perf/evsel.h>

#include "tests/unit/unit.h"

/* Two events of one evsel on CPU 0, of which the first is the older, and one on CPU 1. */
struct fixture {
	struct evsel evsel;
	struct event_fd events[3];
	struct duplicates filter;
};

static int set_up(void **state)
{
	struct fixture *f = calloc(1, sizeof(*f));

	*state = f;
	for (size_t i = 0; f && i < ARRAY_SIZE(f->events); i++)
		f->events[i] = (struct event_fd){
			.core = perf_evsel__new(&f->evsel.attr),
			.cpu_index = i == 2,
			.evsel = &f->evsel,
		};
	return f ? duplicates__init(&f->filter, 2, 1) : -1;
}

static int tear_down(void **state)
{
	struct fixture *f = *state;

	for (size_t i = 0; i < ARRAY_SIZE(f->events); i++)
		event_fd__close(&f->events[i]);
	duplicates__exit(&f->filter);
	free(f);
	return 0;
}

static bool repeats(struct fixture *f, int event, u32 tid, u64 time)
{
	return duplicates__check(&f->filter, &f->events[event], tid, time);
}

UNIT_TEST(each_hit_of_a_thread_with_two_events_counts_once)
{
	struct fixture *f = *state;

	for (u64 time = 10; time < 50; time += 10)
		assert_int_equal(repeats(f, 1, 7, time) + repeats(f, 0, 7, time + 1), 1);
	assert_non_null(f->events[0].core);
	assert_null(f->events[1].core);
}

UNIT_TEST(other_threads_other_cpus_and_the_same_event_are_no_repeats)
{
	struct fixture *f = *state;

	assert_false(repeats(f, 0, 7, 10));
	assert_false(repeats(f, 0, 7, 11));
	assert_false(repeats(f, 2, 7, 12));
	assert_false(repeats(f, 1, 8, 13));
	assert_false(repeats(f, 0, UINT32_MAX, 14));
	assert_false(repeats(f, 1, UINT32_MAX, 15));
	assert_non_null(f->events[1].core);
}

UNIT_TEST(a_tid_that_an_exec_takes_over_is_another_thread)
{
	struct fixture *f = *state;

	for (int rounds = 0; rounds < 4; rounds++) {
		const u32 tid = 7 + rounds;
		const u64 start = 100ULL * rounds;

		assert_false(repeats(f, 0, tid, start + 10));
		duplicates__note_exit(&f->filter, tid, start + 20);
		for (int i = 0; i < rounds; i++)
			duplicates__end_round(&f->filter);
		assert_false(repeats(f, 1, tid, start + 30));
	}
}

UNIT_TEST(an_exit_that_is_still_to_come_excuses_nothing)
{
	struct fixture *f = *state;

	duplicates__note_exit(&f->filter, 7, 20);
	assert_false(repeats(f, 0, 7, 10));
	assert_true(repeats(f, 1, 7, 11));
}

#define FILTER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		FILTER_TEST(each_hit_of_a_thread_with_two_events_counts_once),
		FILTER_TEST(other_threads_other_cpus_and_the_same_event_are_no_repeats),
		FILTER_TEST(a_tid_that_an_exec_takes_over_is_another_thread),
		FILTER_TEST(an_exit_that_is_still_to_come_excuses_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
