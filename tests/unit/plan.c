// SPDX-License-Identifier: GPL-2.0-only
/* Plans of events that load nothing, and so need no privileges. */
#include "util/run/plan.h"

#include <dirent.h>
#include <unistd.h>

#include "tests/unit/unit.h"

struct fixture {
	struct record_opts opts;
	struct plan plan;
	struct error err;
};

static int build(struct fixture *f, const char *events, const struct sink_ops *sink)
{
	f->opts.sink.ops = sink;
	if (events)
		assert_int_equal(event_specs__parse(&f->opts.events, events, &f->err), 0);
	return plan__build(&f->plan, &f->opts, getpid(), &f->err);
}

static void finish(struct fixture *f)
{
	plan__exit(&f->plan);
	record_opts__exit(&f->opts);
}

static const struct perf_event_attr *attr_at(const struct fixture *f, size_t index)
{
	return &evlist__at(&f->plan.evlist, index)->attr;
}

static int count_fds(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	assert_non_null(folder);
	while (folder && readdir(folder))
		count++;
	if (folder)
		closedir(folder);
	return count;
}

UNIT_TEST(a_plan_has_final_attrs_and_no_fds)
{
	struct fixture f = { .opts.sampling = { .period = 7, .call_graph = CALL_GRAPH_FP } };
	const int fds = count_fds();

	assert_int_equal(build(&f, "faults:u,cs/period=2,no-inherit/u", &file_sink), 0);
	assert_int_equal(count_fds(), fds);
	assert_int_equal(f.plan.evlist.all.nr, 2);
	assert_int_equal(f.plan.target.kind, TARGET_WORKLOAD);
	assert_true(attr_at(&f, 0)->sample_period == 7 && attr_at(&f, 0)->inherit);
	assert_true(attr_at(&f, 1)->sample_period == 2 && !attr_at(&f, 1)->inherit);
	assert_true(attr_at(&f, 1)->sample_type & PERF_SAMPLE_CALLCHAIN);
	assert_true(attr_at(&f, 1)->enable_on_exec && f.plan.evlist.tracker.attr.enable_on_exec);
	finish(&f);
}

UNIT_TEST(the_sink_decides_whether_events_sample)
{
	struct fixture file = {}, count = {};

	assert_int_equal(build(&file, "faults:u", &file_sink), 0);
	assert_int_equal(build(&count, "faults:u", &count_sink), 0);
	assert_true(evsel__samples(evlist__at(&file.plan.evlist, 0)));
	assert_false(evsel__samples(evlist__at(&count.plan.evlist, 0)));
	finish(&file);
	finish(&count);
}

UNIT_TEST(without_an_event_it_samples_the_cpu)
{
	struct fixture f = {};

	assert_int_equal(build(&f, NULL, &file_sink), 0);
	assert_int_equal(f.plan.evlist.all.nr, 1);
	assert_contains(evlist__at(&f.plan.evlist, 0)->name,
			kernel_features__can_sample_cycles() ? "cycles" : "cpu-clock");
	finish(&f);
}

UNIT_TEST(what_a_run_would_refuse_the_plan_refuses)
{
	struct fixture sorted = { .opts.tables = { .shown = true, .sort = "nope" } }, missing = {};

	assert_int_not_equal(build(&sorted, "faults:u", &file_sink), 0);
	assert_contains(sorted.err.message, "nope");
	assert_int_equal(build(&missing, "faults:u,/nowhere/a.o", &file_sink), -ENOENT);
	assert_contains(missing.err.message, "/nowhere/a.o");
	finish(&sorted);
	finish(&missing);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_plan_has_final_attrs_and_no_fds),
		cmocka_unit_test(the_sink_decides_whether_events_sample),
		cmocka_unit_test(without_an_event_it_samples_the_cpu),
		cmocka_unit_test(what_a_run_would_refuse_the_plan_refuses),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
