// SPDX-License-Identifier: GPL-2.0-only
/* Which tasks are members of a target, on a family of processes that the test starts. */
#include "util/scope/target.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/unit.h"

/* A process that forks a child for each byte in @orders. Every new task reports its pid. */
struct family {
	int orders[2], reports[2];
	pid_t parent, child;
	struct target_opts opts;
	struct target target;
};

static void report_birth(const struct family *family)
{
	const pid_t pid = getpid();

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (write(family->reports[1], &pid, sizeof(pid)) < 0)
		_exit(1);
}

static pid_t await_birth(const struct family *family)
{
	pid_t pid;

	assert_int_equal(read(family->reports[0], &pid, sizeof(pid)), sizeof(pid));
	return pid;
}

static pid_t new_child(const struct family *family)
{
	assert_int_equal(write(family->orders[1], "", 1), 1);
	return await_birth(family);
}

static int set_up(void **state)
{
	struct family *family = calloc(1, sizeof(*family));
	char order;

	*state = family;
	if (!family || pipe(family->orders) || pipe(family->reports))
		return -1;
	if (!fork()) {
		report_birth(family);
		while (read(family->orders[0], &order, 1) == 1 && fork())
			;
		report_birth(family);
		pause();
		_exit(0);
	}
	family->parent = await_birth(family);
	family->child = new_child(family);
	return 0;
}

static int tear_down(void **state)
{
	struct family *family = *state;

	kill(family->parent, SIGKILL);
	waitpid(family->parent, NULL, 0);
	target__exit(&family->target);
	vec__exit(&family->opts.pids);
	vec__exit(&family->opts.tids);
	free(family);
	return 0;
}

/* Makes the parent the target. Returns a child that it forks before the target looks again. */
static pid_t attach(struct family *family, pids_t *ids)
{
	struct error err;
	pid_t late;

	assert_int_equal(vec__append(ids, family->parent), 0);
	assert_int_equal(target__init(&family->target, &family->opts, 0, &err), 0);
	late = new_child(family);
	assert_false(pids__contain(&family->target.tids, late));
	assert_int_equal(target__add_new_tasks(&family->target, 0, &err), 0);
	assert_true(pids__contain(&family->target.tids, family->parent));
	return late;
}

UNIT_TEST(a_process_brings_its_new_children_and_not_its_old_ones)
{
	struct family *family = *state;
	const pid_t late = attach(family, &family->opts.pids);

	assert_int_equal(family->target.tids.nr, 2);
	assert_true(pids__contain(&family->target.tids, late));
	assert_int_equal(family->target.nr_old_children, 1);
}

UNIT_TEST(a_tree_has_both)
{
	struct family *family = *state;

	family->opts.tree = true;
	attach(family, &family->opts.pids);
	assert_int_equal(family->target.tids.nr, 3);
	assert_true(pids__contain(&family->target.tids, family->child));
	assert_int_equal(family->target.nr_old_children, 0);
}

UNIT_TEST(without_inheritance_it_has_neither)
{
	struct family *family = *state;

	family->opts.no_inherit = true;
	attach(family, &family->opts.pids);
	assert_int_equal(family->target.tids.nr, 1);
}

UNIT_TEST(a_user_has_its_processes_but_never_the_recorder)
{
	struct family *family = *state;
	struct error err;
	char uid[16];

	snprintf(uid, sizeof(uid), "%u", getuid());
	family->opts.user = uid;
	assert_int_equal(target__init(&family->target, &family->opts, 0, &err), 0);
	assert_true(pids__contain(&family->target.pids, family->parent));
	assert_true(pids__contain(&family->target.pids, family->child));
	assert_false(pids__contain(&family->target.pids, getpid()));
}

#define FAMILY_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAMILY_TEST(a_process_brings_its_new_children_and_not_its_old_ones),
		FAMILY_TEST(a_tree_has_both),
		FAMILY_TEST(without_inheritance_it_has_neither),
		FAMILY_TEST(a_user_has_its_processes_but_never_the_recorder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
