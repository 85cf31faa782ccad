// SPDX-License-Identifier: GPL-2.0-only
/* Tables from snapshots, BTF and task records that are made here, with no kernel. */
#include "util/tables/tables.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/unit.h"
#include "util/analyze/machine.h"
#include "util/sys/procfs.h"

#define STACK_DEPTH 4
/* No process has such a PID, so files are looked for under our own root. */
#define PARENT 5000000
#define CHILD  5000001

enum {
	COUNTS,
	GLOBALS,
	STACKS,
	CALLERS,
	NR_MAPS
};
enum {
	TYPE_U32 = 1,
	TYPE_S32,
	TYPE_S16,
	TYPE_CHAR,
	TYPE_WORD,
	TYPE_TALLY,
	TYPE_CALLER
};

struct tally {
	s16 sum;
	char word[4];
};

struct caller {
	u32 pid;
	s32 stack;
};

struct fixture {
	struct btf *btf;
	struct loaded_map items[NR_MAPS];
	map_list_t maps;
	struct table_opts opts;
	struct tables tables;
	struct snapshots snapshots;
	struct snapshot *of[NR_MAPS];
	struct live_machine *live;
	struct buf out;
};

/* Returns the type of the section of globals. */
static int add_types(struct btf *btf)
{
	int total, section;

	btf__add_int(btf, "u32", 4, 0);
	btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	btf__add_int(btf, "short", 2, BTF_INT_SIGNED);
	btf__add_int(btf, "char", 1, BTF_INT_SIGNED);
	btf__add_array(btf, TYPE_U32, TYPE_CHAR, 4);
	btf__add_struct(btf, "tally", sizeof(struct tally));
	btf__add_field(btf, "sum", TYPE_S16, 0, 0);
	btf__add_field(btf, "word", TYPE_WORD, 16, 0);
	btf__add_struct(btf, "caller", sizeof(struct caller));
	btf__add_field(btf, "pid", TYPE_U32, 0, 0);
	btf__add_field(btf, "stack", TYPE_S32, 32, 0);
	total = btf__add_var(btf, "total", BTF_VAR_GLOBAL_ALLOCATED, TYPE_S32);
	section = btf__add_datasec(btf, ".bss", 8);
	btf__add_datasec_var_info(btf, total, 4, 4);
	return section;
}

static struct loaded_map new_map(const char *name, enum bpf_map_type type, u32 key_type,
				 u32 value_type, u32 value_size)
{
	return (struct loaded_map){ .name = name,
				    .fd = -1,
				    .type = type,
				    .key_size = key_type == TYPE_CALLER ? 8 : 4,
				    .value_size = value_size,
				    .max_entries = 3,
				    .key_type = key_type,
				    .value_type = value_type,
				    .holds_globals = *name == '.' };
}

static int set_up(void **state)
{
	struct fixture *f = *state = calloc(1, sizeof(*f));
	struct error err;

	f->btf = btf__new_empty();
	f->items[COUNTS] = new_map("counts", BPF_MAP_TYPE_PERCPU_HASH, TYPE_U32, TYPE_TALLY, 6);
	f->items[GLOBALS] = new_map(".bss", BPF_MAP_TYPE_ARRAY, 0, add_types(f->btf), 8);
	f->items[STACKS] = new_map("stacks", BPF_MAP_TYPE_STACK_TRACE, 0, 0, 8 * STACK_DEPTH);
	f->items[CALLERS] = new_map("callers", BPF_MAP_TYPE_HASH, TYPE_CALLER, TYPE_U32, 4);
	f->maps = (map_list_t){ f->items, NR_MAPS, NR_MAPS };
	f->tables.opts = &f->opts;
	f->live = live_machine__new();
	for (int i = 0; i < NR_MAPS; i++)
		f->of[i] = snapshots__start(&f->snapshots, &f->items[i], i == COUNTS ? 3 : 1);
	return snapshot__add(f->of[GLOBALS], &(u32){ 0 }, (s32[]){ 1, -7 }) ?:
		       tables__add_maps(&f->tables, f->btf, "test.o", &f->maps, &err);
}

static int tear_down(void **state)
{
	struct fixture *f = *state;

	tables__exit(&f->tables);
	snapshots__exit(&f->snapshots);
	live_machine__delete(f->live);
	btf__free(f->btf);
	buf__exit(&f->out);
	free(f);
	return 0;
}

static const char *render(struct fixture *f)
{
	struct error err;

	buf__truncate(&f->out, 0);
	if (tables__apply_options(&f->tables, &err) ||
	    tables__render(&f->tables, &f->snapshots, live_machine__update(f->live), &f->out, &err))
		fail_msg("%s", err.message);
	return f->out.data;
}

/* Three CPUs' copies, each padded to a word. */
static void add_tallies(struct fixture *f, u32 key, s16 first, s16 last, const char *word)
{
	struct {
		struct tally tally;
		u16 padding;
	} copies[3] = { { { first, "" }, 0xffff }, {}, { { last, "" }, 0xffff } };

	memcpy(copies[2].tally.word, word, strlen(word));
	assert_int_equal(snapshot__add(f->of[COUNTS], &key, copies), 0);
}

UNIT_TEST(text_adds_up_cpus_and_sorts_by_value)
{
	struct fixture *f = *state;

	add_tallies(f, 1, -3, 1, "full");
	add_tallies(f, 20, 30000, 30000, "\033");
	assert_string_equal(render(f), "\ncounts:\n"
				       "  key    sum  word\n"
				       "   20  60000  \\x1b\n"
				       "    1     -2  full\n"
				       "\ncallers:\n"
				       "  (empty)\n"
				       "\nglobals:\n"
				       "  total  -7\n");
	assert_false(f->tables.all.items[0].was_full);
}

UNIT_TEST(json_follows_sort_and_top)
{
	struct fixture *f = *state;

	f->opts = (struct table_opts){ .json = true, .sort = "key", .top = 2 };
	add_tallies(f, 3, 9, 0, "c");
	add_tallies(f, 2, 8, 0, "b");
	add_tallies(f, 1, 7, 0, "a");
	assert_string_equal(
		render(f), "\"maps\":{\"counts\":[{\"key\":1,\"value\":{\"sum\":7,\"word\":\"a\"}},"
			   "{\"key\":2,\"value\":{\"sum\":8,\"word\":\"b\"}}],\"callers\":[]},"
			   "\"globals\":{\"total\":-7}");
	assert_true(f->tables.all.items[0].was_full);
}

UNIT_TEST(a_missing_snapshot_is_an_error)
{
	struct fixture *f = *state;
	struct error err;

	snapshots__start(&f->snapshots, &f->items[GLOBALS], 1);
	assert_true(tables__render(&f->tables, &f->snapshots, NULL, &f->out, &err) < 0);
	assert_contains(err.message, "no snapshot of total");
}

static noinline u64 landmark(void)
{
	return (uintptr_t)landmark + 1;
}

static int describe_own_code(const struct proc_map *map, void *arg)
{
	struct perf_record_mmap2 *record = arg;

	if (landmark() < map->start || landmark() >= map->end)
		return 0;
	record->start = map->start;
	record->len = map->end - map->start;
	record->pgoff = map->offset;
	snprintf(record->filename, sizeof(record->filename), "%s", map->path);
	return 0;
}

/* This program's code, as if @pid had it @shift bytes higher, and from another file if @stale. */
static void add_code(struct fixture *f, u32 pid, u64 time, u64 shift, bool stale)
{
	struct perf_record_mmap2 record = {
		.header = { PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, sizeof(record) },
		.pid = pid,
		.tid = pid,
		.prot = PROT_EXEC,
	};
	struct stat st;

	procfs__for_each_map(getpid(), describe_own_code, &record);
	assert_int_equal(stat(record.filename, &st), 0);
	record.ino = st.st_ino + stale;
	record.start += shift;
	live_machine__add(f->live, &record.header, time);
}

static void add_task(struct fixture *f, u32 type, u32 pid, u64 time)
{
	const struct perf_record_fork record = {
		{ type, 0, sizeof(record) }, pid, PARENT, pid, PARENT, time
	};

	live_machine__add(f->live, &record.header, time);
}

static void add_caller(struct fixture *f, u32 pid, s32 stack, u32 count)
{
	assert_int_equal(snapshot__add(f->of[CALLERS], &(struct caller){ pid, stack }, &count), 0);
}

/* Whether landmark() gets its name in a stack of @pid. */
static bool is_named(struct fixture *f, u32 pid)
{
	snapshots__start(&f->snapshots, &f->items[STACKS], 1);
	snapshots__start(&f->snapshots, &f->items[CALLERS], 1);
	snapshot__add(f->of[STACKS], &(u32){ 5 }, (u64[STACK_DEPTH]){ landmark() });
	add_caller(f, pid, 5, 1);
	return strstr(render(f), "        landmark+0x1\n");
}

UNIT_TEST(stacks_are_named_lost_or_absent)
{
	struct fixture *f = *state;

	add_code(f, PARENT, 0, 0, false);
	snapshot__add(f->of[STACKS], &(u32){ 0 }, (u64[]){ 0x10, 0x20, 0x30, 0x40 });
	snapshot__add(f->of[STACKS], &(u32){ 9 }, (u64[STACK_DEPTH]){ landmark(), 0x50 });
	add_caller(f, PARENT, 9, 5);
	add_caller(f, PARENT, 0, 4);
	add_caller(f, PARENT, 8, 3);
	add_caller(f, PARENT, -EEXIST, 2);
	add_caller(f, PARENT, -EFAULT, 1);
	assert_contains(render(f),
			"      pid  value\n"
			"  5000000      5\n        landmark+0x1\n        0x50\n"
			"  5000000      4\n        0x10\n        0x20\n        0x30\n        0x40\n"
			"  5000000      3\n        [lost stack]\n"
			"  5000000      2\n        [lost stack]\n"
			"  5000000      1\n\n");
}

UNIT_TEST(a_fork_that_is_drained_late_keeps_its_place)
{
	struct fixture *f = *state;

	add_code(f, CHILD, 5 * NSEC_PER_SEC + 2, 0, false);
	assert_true(is_named(f, CHILD));
	add_task(f, PERF_RECORD_FORK, CHILD, 5 * NSEC_PER_SEC + 1);
	assert_true(is_named(f, CHILD));
	assert_false(is_named(f, PARENT));
	/* The PID is used again. */
	add_task(f, PERF_RECORD_FORK, CHILD, 9 * NSEC_PER_SEC);
	assert_false(is_named(f, CHILD));
}

UNIT_TEST(children_keep_their_parents_code_long_after_they_exit)
{
	struct fixture *f = *state;

	add_code(f, PARENT, 0, 0, false);
	for (u32 i = 0; i < 3 * MACHINE_LATE_THREADS; i++) {
		add_task(f, PERF_RECORD_FORK, CHILD + i, (i + 1) * NSEC_PER_SEC);
		add_task(f, PERF_RECORD_EXIT, CHILD + i, (i + 1) * NSEC_PER_SEC + 1);
	}
	assert_true(is_named(f, CHILD));
}

UNIT_TEST(without_a_pid_all_processes_must_agree)
{
	struct fixture *f = *state;

	add_code(f, PARENT, 1, 0, false);
	add_code(f, CHILD, 2, 0, false);
	add_code(f, CHILD + 1, 3, 1ULL << 32, false);
	assert_true(is_named(f, 0));
	add_code(f, CHILD + 2, 4, 1, false);
	assert_false(is_named(f, 0));
	assert_true(is_named(f, CHILD));
}

UNIT_TEST(a_file_that_was_replaced_gives_no_names)
{
	struct fixture *f = *state;

	add_code(f, PARENT, 1, 0, true);
	add_code(f, CHILD, 2, 0, false);
	assert_false(is_named(f, PARENT));
	assert_true(is_named(f, CHILD));
}

#define TABLES_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TABLES_TEST(text_adds_up_cpus_and_sorts_by_value),
		TABLES_TEST(json_follows_sort_and_top),
		TABLES_TEST(a_missing_snapshot_is_an_error),
		TABLES_TEST(stacks_are_named_lost_or_absent),
		TABLES_TEST(a_fork_that_is_drained_late_keeps_its_place),
		TABLES_TEST(children_keep_their_parents_code_long_after_they_exit),
		TABLES_TEST(without_a_pid_all_processes_must_agree),
		TABLES_TEST(a_file_that_was_replaced_gives_no_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
