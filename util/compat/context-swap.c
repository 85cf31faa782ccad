// SPDX-License-Identifier: GPL-2.0-only
#include "util/compat/context-swap.h"

#include <search.h>

#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"

enum marker_state {
	MARKER_WANTED,
	MARKER_OPENED, /* but earlier FORK records may still be unread */
	MARKER_SETTLED,
};

struct guarded_task {
	pid_t tid;
	pid_t family; /* shared by tasks whose events may have been swapped, or 0 */
	enum marker_state state;
	bool gone;
	VEC(int) fds;
};

static bool is_inherited_uprobe(const struct evsel *evsel)
{
	return evsel__is_uprobe(evsel) && evsel->attr.inherit;
}

static int compare_tids(const void *a, const void *b)
{
	return ((const struct guarded_task *)a)->tid - ((const struct guarded_task *)b)->tid;
}

static void free_task(void *node)
{
	struct guarded_task *task = node;

	vec__for_each(fd, &task->fds)
		close(*fd);
	vec__exit(&task->fds);
	free(task);
}

static struct guarded_task *find_task(struct swap_guard *guard, pid_t tid)
{
	struct guarded_task **node =
		tfind(&(struct guarded_task){ .tid = tid }, &guard->tasks, compare_tids);

	return node ? *node : NULL;
}

static struct guarded_task *find_or_add_task(struct swap_guard *guard, pid_t tid)
{
	struct guarded_task *task = find_task(guard, tid);

	if (task)
		return task;
	task = calloc(1, sizeof(*task));
	if (task && !vec__append(&guard->unsettled, task)) {
		task->tid = tid;
		if (tsearch(task, &guard->tasks, compare_tids))
			return task;
		guard->unsettled.nr--;
	}
	free(task);
	guard->races++;
	return NULL;
}

static void open_marker(struct swap_guard *guard, struct guarded_task *task,
			struct perf_event_attr attr)
{
	int fd = task->gone ? -ESRCH : perf_event__open(&attr, task->tid, -1);

	if (fd >= 0 && vec__append(&task->fds, fd)) {
		close(fd);
		fd = -ENOMEM;
	}
	task->gone = fd == -ESRCH;
	guard->races += fd < 0 && !task->gone;
}

static void mark(struct swap_guard *guard, struct guarded_task *task)
{
	if (!task->family) {
		open_marker(guard, task, perf_event__dummy_attr());
	} else {
		evlist__for_each(evsel, guard->evlist) {
			if (is_inherited_uprobe(evsel))
				open_marker(guard, task,
					    perf_event__idle_trace_attr(evsel->tev->id));
		}
		if (guard->evlist->calls.attr.inherit)
			open_marker(guard, task,
				    perf_event__idle_trace_attr(guard->evlist->calls.tev->id));
		vec__for_each(anchor, &guard->evlist->anchors) {
			if (anchor->inherit)
				open_marker(guard, task, perf_event__idle_trace_attr(anchor->id));
		}
	}
	task->state = MARKER_OPENED;
}

static void join_family(struct guarded_task *task, pid_t family)
{
	if (!task->family)
		task->state = MARKER_WANTED;
	task->family = family;
}

static void take_exit(struct swap_guard *guard, const struct perf_record_fork *record)
{
	struct guarded_task *task = find_task(guard, record->tid);
	bool relative_at_risk = false;
	size_t kept = 0;

	if (!task)
		return;
	vec__for_each(other, &guard->unsettled) {
		if (*other == task)
			continue;
		relative_at_risk |= task->family && (*other)->family == task->family;
		guard->unsettled.items[kept++] = *other;
	}
	guard->unsettled.nr = kept;
	guard->races += relative_at_risk;
	tdelete(task, &guard->tasks, compare_tids);
	free_task(task);
}

static void take_fork(struct swap_guard *guard, const struct perf_record_fork *record)
{
	struct guarded_task *parent, *child = find_task(guard, record->tid);

	/* This is an earlier task with the same tid, whose EXIT was read before its FORK. */
	if (child && child->gone && child->state == MARKER_SETTLED)
		take_exit(guard, record);
	parent = find_or_add_task(guard, record->ptid);
	child = find_or_add_task(guard, record->tid);
	if (!parent || !child || parent->state == MARKER_SETTLED || child->state == MARKER_SETTLED)
		return;
	join_family(parent, parent->family ?: parent->tid);
	join_family(child, parent->family);
}

static bool take_records(const task_records_t *records, void *arg)
{
	struct swap_guard *guard = arg;
	size_t kept = 0;

	vec__for_each(record, records)
		(record->header.type == PERF_RECORD_FORK ? take_fork : take_exit)(guard, record);
	vec__for_each(task, &guard->unsettled) {
		if ((*task)->state == MARKER_WANTED) {
			mark(guard, *task);
			guard->unsettled.items[kept++] = *task;
		} else {
			(*task)->state = MARKER_SETTLED;
		}
	}
	guard->unsettled.nr = kept;
	return kept;
}

int swap_guard__start(struct swap_guard *guard, const struct evlist *evlist,
		      const struct target *target, struct error *err)
{
	int ret;

	if (!evlist__inherits_uprobes(evlist) || target->kind == TARGET_CPUS ||
	    (evlist->tracker.attr.sample_type & PERF_SAMPLE_READ))
		return 0;
	guard->evlist = evlist;
	ret = fork_watch__start(&guard->watch, target->cpus, take_records, guard);
	if (!ret)
		return 0;
	error__sys(err, -ret, "cannot follow the target's forks");
	return privilege__explain(err, PRIVILEGE_PERF_EVENT);
}

void swap_guard__add_thread(struct swap_guard *guard, pid_t tid)
{
	struct guarded_task *task;

	if (!guard->evlist)
		return;
	pthread_mutex_lock(&guard->watch.lock);
	task = find_or_add_task(guard, tid);
	if (task && task->state == MARKER_WANTED) {
		mark(guard, task);
		task->state = MARKER_SETTLED;
	}
	fork_log__add(&guard->watch.log, tid);
	pthread_mutex_unlock(&guard->watch.lock);
}

void swap_guard__stop(struct swap_guard *guard)
{
	if (guard->evlist)
		guard->races += fork_watch__stop(&guard->watch);
	guard->evlist = NULL;
}

void swap_guard__exit(struct swap_guard *guard)
{
	swap_guard__stop(guard);
	tdestroy(guard->tasks, free_task);
	vec__exit(&guard->unsettled);
}
