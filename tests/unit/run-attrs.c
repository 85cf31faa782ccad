// SPDX-License-Identifier: GPL-2.0-only
/* What the kernel's features, the target and the other evsels do to an attr. */
#include "util/event/attr.h"

#include <time.h>

#include "tests/unit/unit.h"

static const struct kernel_features old_kernel = { .max_frequency = 1000 };
static const struct kernel_features new_kernel = {
	.build_id = true,
	.format_lost = true,
	.inherit_and_read = true,
	.stable_clock = true,
	.max_frequency = 100000,
};

static struct evsel *add(struct evlist *evlist, const char *text)
{
	struct error err;

	if (evlist__add(evlist, evsel__from_text(text, &(struct sampling){}, &err), &err))
		fail_msg("%s", err.message);
	return evlist__at(evlist, evlist->all.nr - 1);
}

static struct evsel *add_sent(struct evlist *evlist, const char *text, enum evsel_kind kind)
{
	struct evsel *evsel = add(evlist, text);

	evsel->kind = kind;
	bpf_output__delete(evsel->output);
	evsel->output = calloc(1, sizeof(*evsel->output));
	assert_non_null(evsel->output);
	return evsel;
}

static void configure(struct evlist *evlist, const struct kernel_features *kernel,
		      enum target_kind target)
{
	struct error err;

	assert_int_equal(
		evlist__configure(evlist, &(struct attr_opts){ kernel, target, false }, &err), 0);
}

UNIT_TEST(an_old_kernel_is_asked_for_nothing_new)
{
	struct evlist evlist = {};
	const struct evsel *evsel = add(&evlist, "cpu-clock");

	configure(&evlist, &old_kernel, TARGET_WORKLOAD);
	assert_int_equal(evsel->attr.read_format, PERF_FORMAT_ID);
	assert_int_equal(evlist.tracker.attr.read_format, PERF_FORMAT_ID);
	assert_false(evlist.tracker.attr.build_id);
	assert_int_equal(evsel->attr.sample_freq, 1000);

	configure(&evlist, &new_kernel, TARGET_WORKLOAD);
	assert_int_equal(evsel->attr.read_format, PERF_FORMAT_ID | PERF_FORMAT_LOST);
	assert_true(evlist.tracker.attr.build_id);
	assert_int_equal(evsel->attr.sample_freq, 4000);
	evlist__exit(&evlist);
}

UNIT_TEST(the_target_decides_when_events_start_and_what_samples_say)
{
	const u64 varying = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_CPU;
	struct evlist evlist = {};
	const struct evsel *evsel = add(&evlist, "faults");

	configure(&evlist, &new_kernel, TARGET_WORKLOAD);
	assert_true(evsel->attr.enable_on_exec && evsel->attr.disabled);
	assert_int_equal(evsel->attr.sample_type & varying, 0);
	configure(&evlist, &new_kernel, TARGET_TASKS);
	assert_false(evsel->attr.enable_on_exec);
	assert_int_equal(evsel->attr.sample_type & varying, PERF_SAMPLE_IDENTIFIER);
	configure(&evlist, &new_kernel, TARGET_CPUS);
	assert_int_equal(evsel->attr.sample_type & varying, PERF_SAMPLE_CPU);
	assert_int_equal(evlist.tracker.attr.sample_type & varying, PERF_SAMPLE_CPU);
	evlist__exit(&evlist);
}

UNIT_TEST(only_an_inherited_uprobe_forbids_the_swap_of_events)
{
	const struct probe_trace_event uprobe = { .ops = &(struct probe_ops){ .per_process =
										      true } };
	struct evlist evlist = {};
	struct evsel *evsel = add(&evlist, "faults");

	configure(&evlist, &new_kernel, TARGET_WORKLOAD);
	assert_false(evlist.tracker.attr.sample_type & PERF_SAMPLE_READ);
	evsel->kind = EVSEL_TRACE;
	evsel->tev = &uprobe;
	configure(&evlist, &new_kernel, TARGET_WORKLOAD);
	assert_true(evlist.tracker.attr.sample_type & PERF_SAMPLE_READ);
	configure(&evlist, &old_kernel, TARGET_WORKLOAD);
	assert_false(evlist.tracker.attr.sample_type & PERF_SAMPLE_READ);
	evsel->sampling.no_inherit = true;
	configure(&evlist, &new_kernel, TARGET_WORKLOAD);
	assert_false(evlist.tracker.attr.sample_type & PERF_SAMPLE_READ);
	evlist__exit(&evlist);
}

UNIT_TEST(a_ring_buffer_gives_every_event_its_clock)
{
	struct evlist evlist = {};
	const struct evsel *first = add(&evlist, "faults");

	configure(&evlist, &new_kernel, TARGET_CPUS);
	assert_false(first->attr.use_clockid);
	add_sent(&evlist, "dummy", EVSEL_RINGBUF);
	configure(&evlist, &new_kernel, TARGET_CPUS);
	assert_true(first->attr.use_clockid && first->attr.clockid == CLOCK_MONOTONIC);
	assert_true(evlist.tracker.attr.use_clockid);
	assert_int_equal(evlist.tracker.attr.clockid, CLOCK_MONOTONIC);
	evlist__exit(&evlist);
}

UNIT_TEST(an_unstable_clock_is_replaced_only_where_times_are_matched)
{
	struct evlist evlist = {};
	struct evsel *first = add(&evlist, "faults");

	configure(&evlist, &old_kernel, TARGET_CPUS);
	assert_false(first->attr.use_clockid);
	first->sampling.call_graph = CALL_GRAPH_UNWIND;
	configure(&evlist, &new_kernel, TARGET_CPUS);
	assert_false(first->attr.use_clockid);
	configure(&evlist, &old_kernel, TARGET_CPUS);
	assert_true(first->attr.use_clockid && first->attr.clockid == CLOCK_MONOTONIC);
	evlist__exit(&evlist);
}

UNIT_TEST(a_gates_event_is_opened_as_an_output_and_recorded_as_its_tracepoint)
{
	const struct probe_trace_event tev = { .ops = &(struct probe_ops){}, .id = 321 };
	const struct gate gate = { .settings.action = GATE_SENDS };
	struct evlist evlist = {};
	struct evsel *evsel = add_sent(&evlist, "dummy/period=5/", EVSEL_GATE);
	struct perf_event_attr recorded;

	evsel->tev = &tev;
	evsel->gate = &gate;
	evsel->output->place = PLACE_IN_CALLCHAIN;
	configure(&evlist, &new_kernel, TARGET_WORKLOAD);
	assert_true(!evsel->attr.inherit && evsel->attr.sample_period == 1);
	assert_true(evsel->attr.sample_type & PERF_SAMPLE_CALLCHAIN);

	recorded = evsel__recorded_attr(evsel);
	assert_true(recorded.type == PERF_TYPE_TRACEPOINT && recorded.config == 321);
	assert_true(recorded.inherit && recorded.sample_period == 5);
	assert_false(recorded.sample_type & PERF_SAMPLE_CALLCHAIN);
	evlist__exit(&evlist);
}

UNIT_TEST(a_user_who_may_not_see_the_kernel_gets_user_space)
{
	struct evlist evlist = {};
	const struct evsel *plain = add(&evlist, "cpu-clock"), *chosen = add(&evlist, "faults:k");

	configure(&evlist, &(struct kernel_features){ .user_only = true, .max_frequency = 10 },
		  TARGET_WORKLOAD);
	assert_string_equal(plain->name, "cpu-clock:u");
	assert_true(plain->attr.exclude_kernel && !chosen->attr.exclude_kernel);
	evlist__exit(&evlist);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_old_kernel_is_asked_for_nothing_new),
		cmocka_unit_test(the_target_decides_when_events_start_and_what_samples_say),
		cmocka_unit_test(only_an_inherited_uprobe_forbids_the_swap_of_events),
		cmocka_unit_test(a_ring_buffer_gives_every_event_its_clock),
		cmocka_unit_test(an_unstable_clock_is_replaced_only_where_times_are_matched),
		cmocka_unit_test(
			a_gates_event_is_opened_as_an_output_and_recorded_as_its_tracepoint),
		cmocka_unit_test(a_user_who_may_not_see_the_kernel_gets_user_space),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
