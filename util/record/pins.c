// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/pins.h"

#include <search.h>

#include "util/record/evlist.h"
#include "util/sys/perf-event.h"
#include "util/sys/privilege.h"

enum pin_state {
	PIN_WANTED,
	PIN_OPENED, /* but records from before that may still be unread */
	PIN_SETTLED,
};

struct pinned_task {
	pid_t tid;
	pid_t family; /* shared by tasks whose events may have been swapped, or 0 */
	enum pin_state state;
	bool gone;
	VEC(int) fds;
};

static bool is_inherited_uprobe(const struct evsel *evsel)
{
	return evsel->tev && evsel->tev->ops->per_process && evsel->core.attr.inherit;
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

static bool take_news(const task_news_t *news, void *arg)
{
	struct pins *pins = arg;
	size_t kept = 0;

	vec__for_each(record, news)
		(record->header.type == PERF_RECORD_FORK ? take_fork : take_exit)(pins, record);
	vec__for_each(task, &pins->unsettled) {
		if ((*task)->state == PIN_WANTED) {
			pin(pins, *task);
			pins->unsettled.items[kept++] = *task;
		} else {
			(*task)->state = PIN_SETTLED;
		}
	}
	pins->unsettled.nr = kept;
	return kept;
}

int pins__init(struct pins *pins, struct evlist *evlist, const struct target *target,
	       struct error *err)
{
	struct perf_event_attr attr = evlist->tracker->core.attr;
	bool needed = false;
	int ret;

	evlist__for_each(evsel, evlist)
		needed |= is_inherited_uprobe(evsel);
	if (!needed || target->kind == TARGET_CPUS)
		return 0;
	attr.sample_type |= PERF_SAMPLE_READ;
	ret = perf_event__open(&attr, 0, -1);
	if (ret >= 0) {
		close(ret);
		evlist->tracker->core.attr = attr;
		return 0;
	}
	pins->evlist = evlist;
	ret = fork_watch__start(&pins->watch, target->cpus, take_news, pins);
	if (!ret)
		return 0;
	error__sys(err, -ret, "cannot follow the target's forks");
	return privilege__explain(err, PRIVILEGE_PERF_EVENT);
}

void pins__add_target(struct pins *pins, pid_t tid)
{
	struct pinned_task *task;

	if (!pins->evlist)
		return;
	pthread_mutex_lock(&pins->watch.lock);
	task = find_or_add_task(pins, tid);
	if (task && task->state == PIN_WANTED) {
		pin(pins, task);
		task->state = PIN_SETTLED;
	}
	fork_watch__add(&pins->watch, tid);
	pthread_mutex_unlock(&pins->watch.lock);
}

void pins__stop(struct pins *pins)
{
	if (pins->evlist)
		pins->doubts += fork_watch__stop(&pins->watch);
	pins->evlist = NULL;
}

void pins__exit(struct pins *pins)
{
	pins__stop(pins);
	tdestroy(pins->tasks, free_task);
	vec__exit(&pins->unsettled);
}
