// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/pins.h"

#include <search.h>
#include <sys/resource.h>

#include "util/record/evlist.h"
#include "util/sys/perf-event.h"

/* Each pin races with the task's first fork. */
#define PINNING_NICE (-15)

enum pin_state {
	PIN_WANTED,
	PIN_OPENED, /* but records from before that may still be unread */
	PIN_SETTLED,
};

struct pinned_task {
	pid_t tid;
	pid_t family; /* shared by tasks whose events may have been swapped; 0 if its own are safe
		       */
	enum pin_state state;
	bool gone;
	VEC(int) fds;
};

static bool is_inherited_uprobe(const struct evsel *evsel)
{
	return evsel->tev && evsel->tev->ops->per_process && evsel->core.attr.inherit;
}

void pins__init(struct pins *pins, struct evlist *evlist, const struct target *target)
{
	struct perf_event_attr attr = evlist->tracker->core.attr;
	bool needed = false;
	int fd;

	evlist__for_each(evsel, evlist)
		needed |= is_inherited_uprobe(evsel);
	if (!needed || target->kind == TARGET_CPUS)
		return;
	attr.sample_type |= PERF_SAMPLE_READ;
	fd = perf_event__open(&attr, 0, -1);
	if (fd >= 0) {
		close(fd);
		evlist->tracker->core.attr = attr;
		return;
	}
	pins->evlist = evlist;
	setpriority(PRIO_PROCESS, 0, PINNING_NICE);
}

static int compare_tids(const void *a, const void *b)
{
	return ((const struct pinned_task *)a)->tid - ((const struct pinned_task *)b)->tid;
}

static void free_task(void *node)
{
	struct pinned_task *task = node;

	vec__for_each(fd, &task->fds)
		close(*fd);
	vec__exit(&task->fds);
	free(task);
}

static struct pinned_task *find_task(struct pins *pins, pid_t tid)
{
	struct pinned_task **node =
		tfind(&(struct pinned_task){ .tid = tid }, &pins->tasks, compare_tids);

	return node ? *node : NULL;
}

static struct pinned_task *find_or_add_task(struct pins *pins, pid_t tid)
{
	struct pinned_task *task = find_task(pins, tid);

	if (task)
		return task;
	task = calloc(1, sizeof(*task));
	if (task && !vec__append(&pins->unsettled, task)) {
		task->tid = tid;
		if (tsearch(task, &pins->tasks, compare_tids))
			return task;
		pins->unsettled.nr--;
	}
	free(task);
	pins->doubts++;
	return NULL;
}

static void open_pin(struct pins *pins, struct pinned_task *task, struct perf_event_attr attr)
{
	int fd = task->gone ? -ESRCH : perf_event__open(&attr, task->tid, -1);

	if (fd >= 0 && vec__append(&task->fds, fd)) {
		close(fd);
		fd = -ENOMEM;
	}
	task->gone = fd == -ESRCH;
	pins->doubts += fd < 0 && !task->gone;
}

static void pin(struct pins *pins, struct pinned_task *task)
{
	if (!task->family) {
		open_pin(pins, task, perf_event__dummy_attr());
	} else {
		evlist__for_each(evsel, pins->evlist) {
			if (is_inherited_uprobe(evsel))
				open_pin(pins, task, perf_event__idle_trace_attr(evsel->tev->id));
		}
	}
	task->state = PIN_OPENED;
}

void pins__add_target(struct pins *pins, pid_t tid)
{
	struct pinned_task *task = pins->evlist ? find_or_add_task(pins, tid) : NULL;

	if (!task)
		return;
	pin(pins, task);
	task->state = PIN_SETTLED;
}

void pins__note(struct pins *pins, const struct perf_record_fork *record)
{
	if (pins->evlist && vec__append(&pins->news, *record))
		pins->doubts++;
}

static void join_family(struct pinned_task *task, pid_t family)
{
	if (!task->family)
		task->state = PIN_WANTED;
	task->family = family;
}

static void take_exit(struct pins *pins, const struct perf_record_fork *record)
{
	struct pinned_task *task = find_task(pins, record->tid);
	bool relative_at_risk = false;
	size_t kept = 0;

	if (!task)
		return;
	vec__for_each(other, &pins->unsettled) {
		if (*other == task)
			continue;
		relative_at_risk |= task->family && (*other)->family == task->family;
		pins->unsettled.items[kept++] = *other;
	}
	pins->unsettled.nr = kept;
	pins->doubts += relative_at_risk;
	tdelete(task, &pins->tasks, compare_tids);
	free_task(task);
}

static void take_fork(struct pins *pins, const struct perf_record_fork *record)
{
	struct pinned_task *parent, *child = find_task(pins, record->tid);

	/* An earlier task of this number, whose exit was read before its fork. */
	if (child && child->gone && child->state == PIN_SETTLED)
		take_exit(pins, record);
	parent = find_or_add_task(pins, record->ptid);
	child = find_or_add_task(pins, record->tid);
	if (!parent || !child || parent->state == PIN_SETTLED || child->state == PIN_SETTLED)
		return;
	join_family(parent, parent->family ?: parent->tid);
	join_family(child, parent->family);
}

static int by_time(const void *a, const void *b)
{
	const struct perf_record_fork *x = a, *y = b;

	return (x->time > y->time) - (x->time < y->time);
}

void pins__end_round(struct pins *pins)
{
	size_t kept = 0;

	vec__sort(&pins->news, by_time);
	vec__for_each(record, &pins->news)
		(record->header.type == PERF_RECORD_FORK ? take_fork : take_exit)(pins, record);
	pins->news.nr = 0;

	vec__for_each(task, &pins->unsettled) {
		if ((*task)->state == PIN_WANTED) {
			pin(pins, *task);
			pins->unsettled.items[kept++] = *task;
		} else {
			(*task)->state = PIN_SETTLED;
		}
	}
	pins->unsettled.nr = kept;
}

void pins__exit(struct pins *pins)
{
	tdestroy(pins->tasks, free_task);
	vec__exit(&pins->unsettled);
	vec__exit(&pins->news);
}
