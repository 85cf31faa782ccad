// SPDX-License-Identifier: GPL-2.0-only
#include "tests/unit/recording.h"

#include "util/data/feed.h"

#define NR_CPUS 4

/* The period tells samples apart. */
static void write_sample(struct made_recording *made, u64 time, u64 period)
{
	write_words(made, PERF_RECORD_SAMPLE, WORDS(TID_WORD(1), time, period, 0));
}

static u64 period_of(const struct timed_record *next)
{
	return ((const u64 *)next->record.data)[3];
}

/* Returns how many records came too late. */
static u64 expect_periods(struct made_recording *made, const u64 *periods, size_t nr)
{
	const struct timed_record *next;
	struct feed feed = {};
	u64 late, seen[8];
	size_t nr_seen = 0;

	assert_int_equal(finish_recording(made), 0);
	feed.order.reader = made->reader;
	while (nr_seen < ARRAY_SIZE(seen) && feed__next(&feed, &next, &made->err) > 0)
		seen[nr_seen++] = period_of(next);
	assert_int_equal(nr_seen, nr);
	assert_memory_equal(seen, periods, nr * sizeof(*periods));
	late = feed.order.nr_late;
	feed__exit(&feed);
	return late;
}

/* As a recorder would: the CPUs go on while one ring after another is drained. */
static u64 write_rounds(struct made_recording *made, unsigned short seed[3], int rounds)
{
	VEC(u64) rings[NR_CPUS] = {};
	u64 now = 0;

	for (int round = 0; round <= rounds; round++) {
		for (int cpu = 0; cpu < NR_CPUS; cpu++) {
			for (unsigned int left = round < rounds ? pick(seed, 600) : 0; left;
			     left--) {
				unsigned int busy = pick(seed, NR_CPUS);

				now++;
				assert_int_equal(vec__append(&rings[busy], now), 0);
			}
			vec__for_each(time, &rings[cpu])
				write_sample(made, *time, *time);
			vec__exit(&rings[cpu]);
		}
		writer__end_round(&made->writer);
	}
	return now;
}

UNIT_TEST(rounds_come_out_in_time_order_from_little_memory)
{
	struct made_recording *made = *state;
	unsigned short seed[3] = { 4, 5, 6 };

	for (int level = 0; level < 2; level++) {
		const struct timed_record *next;
		struct feed feed = {};
		u64 total, seen = 0;

		begin_recording(made, (struct writer_opts){ .compression = level });
		total = write_rounds(made, seed, 200);
		assert_int_equal(finish_recording(made), 0);
		feed.order.reader = made->reader;
		while (feed__next(&feed, &next, &made->err) > 0) {
			assert_int_equal(next->time, ++seen);
			assert_int_equal(period_of(next), seen);
			assert_true(feed.batch.records.nr < total / 4);
		}
		assert_int_equal(seen, total);
		assert_int_equal(feed.order.nr_late, 0);
		feed__exit(&feed);
		delete_recording(made);
	}
}

UNIT_TEST(equal_times_keep_the_order_of_the_file)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_sample(made, 20, 3);
	write_sample(made, 10, 1);
	write_sample(made, 20, 4);
	writer__end_round(&made->writer);
	write_sample(made, 20, 5);
	write_sample(made, 10, 2);
	assert_int_equal(expect_periods(made, WORDS(1, 2, 3, 4, 5)), 0);
}

UNIT_TEST(a_record_two_rounds_late_is_kept_and_counted)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_sample(made, 20, 20);
	writer__end_round(&made->writer);
	write_sample(made, 30, 30);
	write_sample(made, 15, 15);
	writer__end_round(&made->writer);
	write_sample(made, 10, 10);
	assert_int_equal(expect_periods(made, WORDS(15, 20, 10, 30)), 1);
}

UNIT_TEST(a_record_without_a_time_does_not_wait)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_sample(made, 5, 3);
	write_sample(made, 0, 1);
	write_sample(made, UINT64_MAX, 2);
	assert_int_equal(expect_periods(made, WORDS(1, 2, 3)), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		recording_test(rounds_come_out_in_time_order_from_little_memory),
		recording_test(equal_times_keep_the_order_of_the_file),
		recording_test(a_record_two_rounds_late_is_kept_and_counted),
		recording_test(a_record_without_a_time_does_not_wait),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
