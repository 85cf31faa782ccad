// SPDX-License-Identifier: GPL-2.0-only
/* What dumps and parts are made from: the queue, the window and the task history. */
#include <sys/mman.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "util/analyze/machine.h"
#include "util/sink/sample-queue.h"
#include "util/sink/task-history.h"

struct numbered {
	struct perf_event_header header;
	u64 number;
	u64 padding[30];
};

static struct numbered numbered(unsigned short seed[3], u64 number)
{
	return (struct numbered){ .header.size = 16 + 8 * pick(seed, 31), .number = number };
}

UNIT_TEST(the_window_gives_back_a_run_of_the_newest_records)
{
	unsigned short seed[3] = { 1 };
	struct sample_window window;
	size_t used = 0;
	u64 oldest = 0;

	assert_int_equal(sample_window__init(&window, 2000), 0);
	for (u64 next = 0; next < 20000; next++) {
		const struct numbered record = numbered(seed, next);
		const bool dump = !pick(seed, 100);

		while ((dump && used) || !sample_window__add(&window, &record.header)) {
			const struct numbered *first = (const void *)sample_window__oldest(&window);

			/* Room is wasted only at the ring's end, and between head and tail. */
			assert_true(dump || used + 2 * sizeof(record) > window.size);
			assert_int_equal(first->number, oldest++);
			used -= first->header.size;
			sample_window__drop_oldest(&window);
		}
		used += record.header.size;
		assert_int_equal(sample_window__used(&window), used);
	}
	sample_window__exit(&window);
}

static void expect_next(void *arg, const struct perf_event_header *record)
{
	assert_int_equal(((const struct numbered *)record)->number, ++*(u64 *)arg);
}

UNIT_TEST(the_queue_sorts_in_what_comes_a_round_late)
{
	unsigned short seed[3] = { 2 };
	struct sample_queue queue = {};
	u64 delivered = 0;

	/* One CPU has the odd times, and is read a whole round behind the other. */
	for (u64 round = 0; round <= 50; round++) {
		for (u64 i = 0; i < 20; i++) {
			const u64 time =
				i < 10 ? round * 20 + 2 * i + 2 : (round - 2) * 20 + 2 * i + 1;
			const struct numbered record = numbered(seed, time);

			if (i < 10 ? round < 50 : round > 0)
				assert_int_equal(sample_queue__add(&queue, &record.header, time),
						 0);
		}
		sample_queue__release(&queue, false, expect_next, &delivered);
		assert_int_equal(delivered, round * 20);
	}
	sample_queue__exit(&queue);
}

/* No task can have these, so the history finds them gone. */
#define GONE_PID ((s32)PID_LIMIT + 1)
#define PAGE	 4096

struct past {
	struct binaries binaries;
	struct task_history history;
	struct synthesizer to;
	u64 now;
	struct machine *reader; /* gets the records up to @until */
	u64 until;
	size_t replayed;
};

static void add_at_next_time(void *arg, const struct perf_event_header *record)
{
	struct past *past = arg;
	u64 copy[1024];
	union perf_event *event = memcpy(copy, record, record->size);

	copy[record->size / sizeof(u64) - 1] = ++past->now;
	if (record->type == PERF_RECORD_FORK)
		event->header.misc = 0;
	if (record->type == PERF_RECORD_COMM)
		event->header.misc = PERF_RECORD_MISC_COMM_EXEC;
	task_history__add(&past->history, &event->header, NULL);
}

static int set_up(void **state)
{
	struct past *past = *state = calloc(1, sizeof(*past));

	if (!past)
		return -1;
	past->to = (struct synthesizer){ add_at_next_time, past, 2 * sizeof(u64) };
	task_history__init(&past->history, &past->binaries, past->to.id_size);
	past->history.keeps_past = true;
	return 0;
}

static int tear_down(void **state)
{
	task_history__exit(&((struct past *)*state)->history);
	free(*state);
	return 0;
}

static void map(struct past *past, s32 pid, u64 first_page, u64 pages, const char *path)
{
	const struct perf_record_mmap2 record = { .header.misc = PERF_RECORD_MISC_USER,
						  .pid = pid,
						  .tid = pid,
						  .start = first_page * PAGE,
						  .len = pages * PAGE,
						  .prot = PROT_EXEC };

	synthesize__mmap(&past->to, &record, path, NULL, NULL);
}

static u64 sample(struct past *past, s32 pid)
{
	task_history__note_sample(&past->history, pid, pid, ++past->now);
	return past->now;
}

static void let_time_pass(struct past *past)
{
	for (int steps = 0; steps < 5; steps += task_history__end_round(&past->history))
		past->history.next_step = 0;
}

static void read_record(void *arg, const struct perf_event_header *record)
{
	struct past *past = arg;

	past->replayed++;
	if (((const u64 *)record)[record->size / sizeof(u64) - 1] <= past->until && past->reader)
		machine__process(past->reader, NULL,
				 &(struct record){ .data = (const void *)record });
}

static size_t nr_replayed(struct past *past)
{
	past->replayed = 0;
	task_history__replay(&past->history, read_record, past);
	return past->replayed;
}

/* What a reader of the replay makes of a sample. */
static void expect_names(struct past *past, u64 time, s32 pid, u64 page, const char *comm,
			 const char *path)
{
	const struct thread *thread;
	const struct map *found;

	past->reader = calloc(1, sizeof(*past->reader));
	past->until = time;
	assert_int_equal(machine__init_live(past->reader), 0);
	nr_replayed(past);
	thread = machine__findnew_thread(past->reader, pid, pid);
	found = maps__find(thread->maps, page * PAGE);
	assert_string_equal(thread->comm, comm);
	assert_string_equal(found ? found->dso->path : "", path);
	machine__exit(past->reader);
	free(past->reader);
	past->reader = NULL;
}

static void each_sample_has_the_names_of_its_own_time(void **state)
{
	struct past *past = *state;
	const s32 parent = getpid(), child = GONE_PID;
	u64 forked, execed, reused, remapped;

	synthesize__comm(&past->to, parent, parent, "shell");
	map(past, parent, 10, 10, "/shell");
	let_time_pass(past);
	synthesize__fork(&past->to, child, child, parent);
	forked = sample(past, child);
	synthesize__comm(&past->to, child, child, "tool");
	map(past, child, 10, 5, "/tool");
	execed = sample(past, child);
	map(past, parent, 12, 2, "/plugin");
	synthesize__fork(&past->to, child, child, parent);
	reused = sample(past, child);
	map(past, parent, 5, 20, "/another");
	remapped = sample(past, parent);

	/* From the journal, and then from the facts. */
	for (int pass = 0; pass < 2; pass++) {
		expect_names(past, forked, child, 12, "shell", "/shell");
		expect_names(past, execed, child, 12, "tool", "/tool");
		expect_names(past, reused, child, 12, "shell", "/plugin");
		expect_names(past, reused, child, 15, "shell", "/shell");
		expect_names(past, remapped, parent, 12, "shell", "/another");
		let_time_pass(past);
	}
	task_history__forget(&past->history, remapped + 1);
	assert_int_equal(nr_replayed(past), 2);
	assert_int_equal(past->history.past_size, 0);
}

static void tasks_and_maps_without_samples_leave_nothing(void **state)
{
	unsigned short seed[3] = { 3 };
	struct past *past = *state;
	const s32 parent = getpid();

	synthesize__comm(&past->to, parent, parent, "server");
	for (s32 i = 0; i < 20000; i++) {
		map(past, parent, pick(seed, 50), 1 + pick(seed, 9), "/jit");
		synthesize__fork(&past->to, GONE_PID + i, GONE_PID + i, parent);
		if (i % 1000 == 0)
			let_time_pass(past);
	}
	let_time_pass(past);
	assert_int_equal(past->history.nr_tasks, 1);
	assert_in_range(nr_replayed(past), 2, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_window_gives_back_a_run_of_the_newest_records),
		cmocka_unit_test(the_queue_sorts_in_what_comes_a_round_late),
		cmocka_unit_test_setup_teardown(each_sample_has_the_names_of_its_own_time, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(tasks_and_maps_without_samples_leave_nothing,
						set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
