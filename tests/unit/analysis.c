// SPDX-License-Identifier: GPL-2.0-only
/* Deferred callchains and losses, in the orders that a real recording has only by chance. */
#include "tests/unit/recording.h"

#include <sys/mman.h>

#include "util/analyze/analysis.h"
#include "util/base/file.h"

/* Its kernel part is one address, which is its time. */
static void write_sample(struct made_recording *made, u64 time, u32 tid, u64 cookie)
{
	write_words(made, PERF_RECORD_SAMPLE,
		    WORDS(TID_WORD(tid), time, 1, 4, PERF_CONTEXT_KERNEL, time,
			  CONTEXT_USER_DEFERRED, cookie));
}

static void write_callchain(struct made_recording *made, u64 time, u32 tid, u64 cookie, u64 ip)
{
	write_words(made, RECORD_CALLCHAIN_DEFERRED,
		    WORDS(cookie, 2, ip, ip + 1, TID_WORD(tid), time));
}

static void add_callchain(struct buf *text, const struct sample *sample)
{
	for (u32 i = 0; i < sample->nr_callchain; i++) {
		if (sample->callchain[i] == PERF_CONTEXT_USER)
			buf__printf(text, " user");
		else if (sample->callchain[i] != PERF_CONTEXT_KERNEL)
			buf__printf(text, " %" PRIu64, sample->callchain[i]);
	}
	buf__printf(text, ";");
}

static void expect_warnings(const struct analysis *analysis, const char *wanted)
{
	int log = memfd_create("log", 0), saved = dup(STDERR_FILENO);
	struct buf text = {};

	assert_true(log >= 0 && saved >= 0);
	dup2(log, STDERR_FILENO);
	analysis__warn(analysis);
	dup2(saved, STDERR_FILENO);
	lseek(log, 0, SEEK_SET);
	assert_int_equal(file__read_fd(log, MiB, &text), 0);
	assert_string_equal(buf__text(&text), wanted);
	buf__exit(&text);
	close(log);
	close(saved);
}

static void expect_reading(struct made_recording *made, const char *callchains,
			   const char *warnings)
{
	struct analysis_conf conf = { .symbols.symfs = "", .stacks.callchains = true };
	struct analysis *analysis;
	struct buf text = {};
	int ret;

	assert_int_equal(finish_recording(made), 0);
	assert_int_equal(analysis__new(&analysis, made->reader, &conf, &made->err), 0);
	while ((ret = analysis__next(analysis, &made->err)) > 0)
		add_callchain(&text, &analysis->sample);
	assert_int_equal(ret, 0);
	assert_string_equal(buf__text(&text), callchains);
	expect_warnings(analysis, warnings);
	analysis__free(analysis);
	buf__exit(&text);
}

#define MISSING(samples)                                \
	"perf-bpf: warning: the user stack of " samples \
	" is missing: it was deferred, and then lost, " \
	"or the thread or the recording ended first\n"

UNIT_TEST(each_sample_gets_the_user_part_with_its_cookie)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_sample(made, 1, 7, 0x71);
	write_sample(made, 2, 8, 0x81);
	write_sample(made, 3, 7, 0x71);
	write_callchain(made, 4, 8, 0x81, 800);
	write_callchain(made, 5, 7, 0x71, 700);
	/* A second tracking event repeats it, and the thread has not yet left the kernel. */
	write_callchain(made, 6, 7, 0x71, 700);
	write_sample(made, 7, 7, 0x71);
	/* The thread moved to a CPU whose ring is drained earlier. */
	write_callchain(made, 9, 7, 0x72, 750);
	write_sample(made, 8, 7, 0x72);
	expect_reading(
		made,
		" 2 user 800 801; 1 user 700 701; 3 user 700 701; 7 user 700 701; 8 user 750 751;",
		"");
}

UNIT_TEST(a_sample_without_its_user_part_is_kept_and_counted)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_sample(made, 1, 7, 0x71);
	write_sample(made, 2, 7, 0x72);
	write_callchain(made, 3, 7, 0x72, 700);
	write_sample(made, 4, 7, 0x73);
	write_callchain(made, 5, 7, 0x74, 750);
	write_sample(made, 6, 7, 0x75);
	write_sample(made, 7, 8, 0x81);
	expect_reading(made, " 1; 2 user 700 701; 4; 6; 7;", MISSING("4 samples"));
}

UNIT_TEST(a_short_user_part_is_damage)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_sample(made, 1, 7, 0x71);
	write_words(made, RECORD_CALLCHAIN_DEFERRED, WORDS(0x71, 1ULL << 61, TID_WORD(7), 2));
	expect_reading(made, " 1;", MISSING("1 sample"));
	assert_contains(made->reader->input.damage.message, "shorter than it says");
}

UNIT_TEST(lost_forks_and_maps_are_told_from_lost_samples)
{
	struct made_recording *made = *state;

	begin_recording(made, (struct writer_opts){});
	write_words(made, PERF_RECORD_LOST, WORDS(LOST_TRACKING_ID, 300, 0, 0));
	write_words(made, PERF_RECORD_LOST, WORDS(55, 4, 0, 0));
	write_words(made, PERF_RECORD_LOST, WORDS(LOST_TRACKING_ID, 21, 0, 0));
	write_words(made, PERF_RECORD_LOST_SAMPLES, WORDS(6, 0, 0));
	expect_reading(
		made, "",
		"perf-bpf: warning: 6 samples were lost while recording\n"
		"perf-bpf: warning: 321 records of forks, names and maps were lost while recording, "
		"so some samples may lack names or have old ones\n");
}

UNIT_TEST(what_perfs_dummy_event_has_lost_is_no_samples)
{
	struct made_recording *made = *state;

	made->config = PERF_COUNT_SW_DUMMY;
	begin_recording(made, (struct writer_opts){});
	write_words(made, PERF_RECORD_LOST, WORDS(55, 4, 0, 0));
	write_words(made, PERF_RECORD_LOST_SAMPLES, WORDS(6, 0, 0));
	expect_reading(
		made, "",
		"perf-bpf: warning: 6 records of forks, names and maps were lost while recording, "
		"so some samples may lack names or have old ones\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		recording_test(each_sample_gets_the_user_part_with_its_cookie),
		recording_test(a_sample_without_its_user_part_is_kept_and_counted),
		recording_test(a_short_user_part_is_damage),
		recording_test(lost_forks_and_maps_are_told_from_lost_samples),
		recording_test(what_perfs_dummy_event_has_lost_is_no_samples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
