// SPDX-License-Identifier: GPL-2.0-only
#include "util/stacks/timeline.h"

#include <search.h>
#include <signal.h>
#include <sys/mman.h>

#include "util/base/clock.h"

#define SWEEP_INTERVAL_MS 250
/* After this many rounds, the last records of an exited task have been drained and applied. */
#define ROUNDS_KEPT 3

/* Returns a time that no sample still to be drained can precede. */
static u64 horizon(const struct timeline *timeline)
{
	return timeline->newest[ARRAY_SIZE(timeline->newest) - 1];
}

/* The ID is the first member of struct past_task. */
static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const s32 *)a, *(const s32 *)b);
}

static struct past_task *find_task(const struct timeline *timeline, s32 id)
{
	struct past_task **node = tfind(&id, &timeline->by_id, compare_ids);

	return node ? *node : NULL;
}

static struct past_task *findnew_task(struct timeline *timeline, s32 id)
{
	struct past_task *task = find_task(timeline, id);

	if (task) {
		task->gone_in_round = 0;
		return task;
	}
	task = calloc(1, sizeof(*task));
	if (!task || vec__append(&timeline->tasks, task)) {
		free(task);
		return NULL;
	}
	task->id = id;
	return tsearch(task, &timeline->by_id, compare_ids) ? task : NULL;
}

static void delete_task(struct timeline *timeline, struct past_task *task)
{
	tdelete(task, &timeline->by_id, compare_ids);
	vec__for_each(epoch, &task->epochs)
		maps__put(epoch->maps);
	vec__exit(&task->epochs);
	probed_calls__exit(&task->calls);
	free(task);
}

static struct code_epoch *latest_epoch(const struct past_task *task)
{
	return task && task->epochs.nr ? &task->epochs.items[task->epochs.nr - 1] : NULL;
}

static void drop_old_epochs(const struct timeline *timeline, struct past_task *task)
{
	struct code_epoch *epochs = task->epochs.items;
	size_t old = 0;

	while (old + 1 < task->epochs.nr && epochs[old + 1].since <= horizon(timeline))
		maps__put(epochs[old++].maps);
	task->epochs.nr -= old;
	if (old)
		memmove(epochs, epochs + old, task->epochs.nr * sizeof(*epochs));
}

/* Starts an epoch at @time, with the mappings of @like, or with none if @like is NULL. */
static int begin_epoch(struct past_task *task, const struct code_epoch *like, u64 time)
{
	const struct code_epoch epoch = { time, like ? maps__get(like->maps) : maps__new(NULL),
					  like ? like->trampoline : 0 };
	struct code_epoch *added = epoch.maps ? vec__push(&task->epochs) : NULL;

	if (!added) {
		maps__put(epoch.maps);
		return -ENOMEM;
	}
	*added = epoch;
	return 0;
}

/* A JIT's code gets a new MMAP record at each mprotect(). Such a record hides nothing. */
static bool hides_other_code(const struct maps *maps, const struct map *map)
{
	for (const struct map *old = maps__find_next(maps, map->start);
	     old && old->start < map->end; old = maps__find_next(maps, old->end)) {
		if (old->code != map->code || !map->code->only_rule)
			return true;
	}
	return false;
}

static void mark_in_use(const struct map *map, void *arg __maybe_unused)
{
	map->code->in_use = true;
}

static int apply_map(struct timeline *timeline, struct past_task *task,
		     const struct task_change *change)
{
	struct code_epoch *epoch = latest_epoch(task);

	if ((!epoch || (change->time && hides_other_code(epoch->maps, &change->map))) &&
	    begin_epoch(task, epoch, change->time))
		return -ENOMEM;
	epoch = latest_epoch(task);
	if (epoch->maps->users > 1) {
		struct maps *own = maps__new(epoch->maps);

		if (!own)
			return -ENOMEM;
		maps__put(epoch->maps);
		epoch->maps = own;
	}
	if (change->map.code == &timeline->files.uprobes_page)
		epoch->trampoline = change->map.start;
	epoch->maps->version = ++timeline->last_version;
	return maps__insert(epoch->maps, change->map);
}

static int apply_call(struct timeline *timeline, struct past_task *thread,
		      const struct task_change *change)
{
	const struct code_epoch *epoch = latest_epoch(find_task(timeline, change->pid));

	/*
	 * After a tail call from a probed function, the return address is already the trampoline.
	 */
	if (epoch && change->call.return_address == epoch->trampoline)
		return 0;
	return probed_calls__add(&thread->calls, change->call, horizon(timeline));
}

static int apply(struct timeline *timeline, const struct task_change *change)
{
	struct past_task *task =
		findnew_task(timeline, change->kind == CHANGE_CALL ? change->tid : change->pid);
	const struct past_task *parent;

	if (!task)
		return -ENOMEM;
	switch (change->kind) {
	case CHANGE_FORK:
		parent = find_task(timeline, change->parent.tid);
		if (parent && parent != task && probed_calls__inherit(&task->calls, &parent->calls))
			return -ENOMEM;
		return begin_epoch(task, latest_epoch(find_task(timeline, change->parent.pid)),
				   change->time);
	case CHANGE_EXEC:
		return begin_epoch(task, NULL, change->time);
	case CHANGE_MAP:
		return apply_map(timeline, task, change);
	default:
		return apply_call(timeline, task, change);
	}
}

static int compare_changes(const void *left, const void *right)
{
	const struct task_change *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->arrival, b->arrival);
}

static void apply_until(struct timeline *timeline, u64 time)
{
	struct task_change *changes = timeline->changes.items;

	if (timeline->unsorted)
		qsort(changes + timeline->nr_applied, timeline->changes.nr - timeline->nr_applied,
		      sizeof(*changes), compare_changes);
	timeline->unsorted = false;
	while (timeline->nr_applied < timeline->changes.nr &&
	       changes[timeline->nr_applied].time <= time)
		timeline->failed |= apply(timeline, &changes[timeline->nr_applied++]) != 0;
}

static void add_change(struct timeline *timeline, struct task_change change)
{
	change.arrival = timeline->nr_arrived++;
	if (vec__append(&timeline->changes, change)) {
		timeline->failed = true;
		return;
	}
	timeline->unsorted |= change.time < timeline->newest[0];
	timeline->newest[0] = max(timeline->newest[0], change.time);
}

void timeline__add_record(struct timeline *timeline, const struct perf_event_header *record,
			  u64 time)
{
	const union perf_event *event = (const void *)record;
	struct task_change change = { .time = time, .pid = event->comm.pid };

	if (record->type == PERF_RECORD_FORK && event->fork.pid != event->fork.ppid &&
	    !(record->misc & PERF_RECORD_MISC_FORK_EXEC)) {
		change.kind = CHANGE_FORK;
		change.parent.pid = event->fork.ppid;
		change.parent.tid = event->fork.ptid;
	} else if (record->type == PERF_RECORD_COMM &&
		   (record->misc & PERF_RECORD_MISC_COMM_EXEC)) {
		change.kind = CHANGE_EXEC;
	} else if (record->type == PERF_RECORD_MMAP2 && (event->mmap2.prot & PROT_EXEC)) {
		const struct perf_record_mmap2 *map = &event->mmap2;

		change.kind = CHANGE_MAP;
		change.map = (struct map){ .start = map->start,
					   .end = map->start + map->len,
					   .code = code_files__findnew(&timeline->files, map) };
		timeline->failed |= !change.map.code;
		if (!change.map.code)
			return;
		change.map.pgoff = change.map.code == &timeline->files.vdso ? 0 : map->pgoff;
	} else {
		return;
	}
	add_change(timeline, change);
}

void timeline__add_call(struct timeline *timeline, s32 pid, s32 tid, struct probed_call call)
{
	add_change(timeline, (struct task_change){ .time = call.time,
						   .kind = CHANGE_CALL,
						   .pid = pid,
						   .tid = tid,
						   .call = call });
}

/*
 * Asks the kernel which tasks still exist. EXIT records can be lost, and do not say when a
 * process's last thread ends.
 */
static void sweep(struct timeline *timeline)
{
	size_t kept = 0;

	vec__for_each(slot, &timeline->tasks) {
		struct past_task *task = *slot;

		if (task->gone_in_round && timeline->round >= task->gone_in_round + ROUNDS_KEPT) {
			delete_task(timeline, task);
			continue;
		}
		if (!task->gone_in_round && task->id > 0 && kill(task->id, 0) && errno == ESRCH)
			task->gone_in_round = timeline->round;
		drop_old_epochs(timeline, task);
		vec__for_each(epoch, &task->epochs)
			maps__for_each(epoch->maps, mark_in_use, NULL);
		timeline->tasks.items[kept++] = task;
	}
	timeline->tasks.nr = kept;
	code_files__sweep(&timeline->files);
}

void timeline__end_round(struct timeline *timeline)
{
	const u64 now = clock__now(CLOCK_MONOTONIC);
	struct task_change *changes = timeline->changes.items;

	/* Every change up to the previous round's newest has arrived by now. */
	apply_until(timeline, timeline->newest[1]);
	timeline->changes.nr -= timeline->nr_applied;
	if (timeline->nr_applied)
		memmove(changes, changes + timeline->nr_applied,
			timeline->changes.nr * sizeof(*changes));
	timeline->nr_applied = 0;
	timeline->newest[2] = timeline->newest[1];
	timeline->newest[1] = timeline->newest[0];
	timeline->round++;
	if (now >= timeline->next_sweep) {
		sweep(timeline);
		/* With many tasks, sweep less often, so that sweeps take about 1% of the time. */
		timeline->next_sweep = now + max_t(u64, (SWEEP_INTERVAL_MS * NSEC_PER_MSEC),
						   (100 * (clock__now(CLOCK_MONOTONIC) - now)));
	}
}

void timeline__exit(struct timeline *timeline)
{
	vec__for_each(task, &timeline->tasks)
		delete_task(timeline, *task);
	vec__exit(&timeline->tasks);
	vec__exit(&timeline->changes);
	code_files__exit(&timeline->files);
}

const struct code_epoch *timeline__code(struct timeline *timeline, s32 pid, u64 time)
{
	const struct past_task *task;

	apply_until(timeline, time);
	task = find_task(timeline, pid);
	for (size_t i = task ? task->epochs.nr : 0; i--;) {
		if (task->epochs.items[i].since <= time)
			return &task->epochs.items[i];
	}
	return NULL;
}

const struct probed_calls *timeline__calls(const struct timeline *timeline, s32 tid)
{
	const struct past_task *task = find_task(timeline, tid);

	return task ? &task->calls : NULL;
}
