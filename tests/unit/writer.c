// SPDX-License-Identifier: GPL-2.0-only
#include "tests/unit/recording.h"

#include <sys/stat.h>
#include <sys/syscall.h>

#define SAMPLE_SIZE (5 * sizeof(u64))

/* How write() treats the memory that stands for a ring, and the file's room. */
static struct {
	const char *ring;
	size_t readable; /* of the ring; a write beyond that is short, or fails with EFAULT */
	size_t size;
	size_t from_ring; /* the bytes that were taken straight from it */
	int error;	  /* of every write from the ring */
} faults;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
ssize_t write(int fd, const void *data, size_t len)
{
	size_t at = (uintptr_t)data - (uintptr_t)faults.ring;

	if (at < faults.size) {
		errno = faults.error ?: EFAULT;
		if (faults.error || at >= faults.readable)
			return -1;
		len = min(len, faults.readable - at);
		faults.from_ring += len;
	}
	return syscall(SYS_write, fd, data, len);
}

/* Samples whose periods count on from *@next. Their times are noise, which packs badly. */
static struct buf make_samples(u64 *next, size_t nr)
{
	struct buf samples = {};

	for (; nr--; ++*next)
		add_words(&samples, PERF_RECORD_SAMPLE,
			  WORDS(TID_WORD(1), hash__fold(*next, 0x9e3779b97f4a7c15), *next, 0));
	return samples;
}

static void add_samples(struct made_recording *made, u64 *next, size_t nr)
{
	struct buf samples = make_samples(next, nr);

	writer__add(&made->writer, buf__text(&samples), samples.len);
	buf__exit(&samples);
}

static void expect_samples(struct made_recording *made, u64 nr)
{
	struct record record;
	u64 next = 0;
	int ret;

	while ((ret = reader__next(made->reader, &record, &made->err)) > 0) {
		if (record.data->header.type == PERF_RECORD_SAMPLE)
			assert_int_equal(((const u64 *)record.data)[3], next++);
	}
	assert_int_equal(ret, 0);
	assert_int_equal(next, nr);
	assert_int_equal(made->reader->input.damage.code, 0);
}

UNIT_TEST(additions_of_any_size_come_back_in_order)
{
	struct made_recording *made = *state;
	unsigned short seed[3] = { 1, 2, 3 };

	for (int level = 0; level < 2; level++) {
		u64 next = 0, rounds = 0;
		struct stat st;

		begin_recording(made, (struct writer_opts){ .compression = level });
		for (; rounds < 20; rounds++) {
			for (unsigned int left = 1 + pick(seed, 5); left; left--)
				add_samples(made, &next, 1 + pick(seed, pick(seed, 2) ? 10 : 5000));
			writer__end_round(&made->writer);
			/* A round without records leaves no mark. */
			writer__end_round(&made->writer);
		}
		assert_int_equal(finish_recording(made), 0);
		expect_samples(made, next);
		assert_int_equal(made->reader->nr_records[PERF_RECORD_FINISHED_ROUND], rounds);
		assert_int_equal(stat(made->path, &st), 0);
		assert_int_equal(st.st_size, made->writer.size);
		assert_int_equal(st.st_mode & 0777, 0600);
		assert_int_equal(made->reader->header.data.size < next * SAMPLE_SIZE, level);
		delete_recording(made);
	}
}

UNIT_TEST(compression_is_described_as_other_readers_need)
{
	struct made_recording *made = *state;
	struct cursor cur;
	u64 next = 0;
	u32 buffer;

	begin_recording(made, (struct writer_opts){ .compression = 3 });
	add_samples(made, &next, 1000);
	assert_int_equal(finish_recording(made), 0);
	cur = reader__feature(made->reader, HEADER_COMPRESSED);
	assert_int_equal(cursor__u32(&cur), 0); /* hotspot reads no other version */
	assert_int_equal(cursor__u32(&cur), 1); /* zstd */
	assert_int_equal(cursor__u32(&cur), 3);
	assert_in_range(cursor__u32(&cur), 2, 10); /* the ratio */
	buffer = cursor__u32(&cur);
	assert_true(buffer > UINT16_MAX && buffer % 4096 == 0);
	assert_true(!cur.failed && !cur.left);
}

UNIT_TEST(a_round_that_has_ended_outlasts_its_recorder)
{
	struct made_recording *made = *state;

	for (int level = 0; level < 2; level++) {
		u64 next = 0;

		begin_recording(made, (struct writer_opts){ .compression = level });
		add_samples(made, &next, 100);
		writer__end_round(&made->writer);
		add_samples(made, &next, 100);
		assert_int_equal(reader__open(&made->reader, made->path, false, &made->err), 0);
		assert_true(made->reader->unfinished);
		expect_samples(made, 100);
		delete_recording(made);
	}
}

UNIT_TEST(the_room_keeps_a_file_within_its_limit)
{
	struct made_recording *made = *state;
	const u64 limit = 200 * KiB;

	for (int level = 0; level < 2; level++) {
		const struct perf_file_section *data;
		u64 next = 0;
		size_t nr;

		begin_recording(made,
				(struct writer_opts){ .compression = level, .max_size = limit });
		while ((nr = writer__room(&made->writer, 700 * SAMPLE_SIZE) / SAMPLE_SIZE))
			add_samples(made, &next, nr);
		assert_true(made->writer.at_max_size);
		assert_int_equal(finish_recording(made), 0);
		expect_samples(made, next);
		data = &made->reader->header.data;
		assert_in_range(data->offset + data->size, limit - KiB, limit);
		delete_recording(made);
	}
}

/* Adds 10 samples and a ring of 5000, and returns what writer__finish() did. */
static int write_ring(struct made_recording *made, size_t readable, int error)
{
	struct buf ring;
	u64 next = 0;
	int ret;

	begin_recording(made, (struct writer_opts){});
	add_samples(made, &next, 10);
	ring = make_samples(&next, 5000);
	faults = (typeof(faults)){ ring.data, readable, ring.len, 0, error };
	writer__add(&made->writer, ring.data, ring.len);
	faults.size = 0;
	ret = finish_recording(made);
	buf__exit(&ring);
	return ret;
}

UNIT_TEST(a_ring_is_copied_only_where_it_cannot_be_written)
{
	static const size_t readable[] = { 5000 * SAMPLE_SIZE, 4097, 0 };
	struct made_recording *made = *state;

	for (size_t i = 0; i < ARRAY_SIZE(readable); i++) {
		assert_int_equal(write_ring(made, readable[i], 0), 0);
		assert_int_equal(faults.from_ring, readable[i]);
		expect_samples(made, 5010);
		delete_recording(made);
	}
}

UNIT_TEST(any_other_failure_is_reported_and_leaves_a_whole_file)
{
	struct made_recording *made = *state;

	assert_int_equal(write_ring(made, 0, EIO), -EIO);
	assert_contains(made->err.message, "cannot write");
	assert_false(made->reader->unfinished);
	expect_samples(made, 10);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		recording_test(additions_of_any_size_come_back_in_order),
		recording_test(compression_is_described_as_other_readers_need),
		recording_test(a_round_that_has_ended_outlasts_its_recorder),
		recording_test(the_room_keeps_a_file_within_its_limit),
		recording_test(a_ring_is_copied_only_where_it_cannot_be_written),
		recording_test(any_other_failure_is_reported_and_leaves_a_whole_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
