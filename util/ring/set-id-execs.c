// SPDX-License-Identifier: GPL-2.0-only
#include "util/ring/set-id-execs.h"

#include <stdio.h>
#include <string.h>

#include "util/base/log.h"

/* The times of a task's latest records. */
struct task_times {
	u64 exec, map, exit;
	char name[16];
};

static struct task_times *times_of(struct set_id_execs *execs, u32 tid)
{
	return hash_map__findnew(&execs->recent, &tid, sizeof(tid), sizeof(struct task_times),
				 NULL);
}

void set_id_execs__note(struct set_id_execs *execs, const struct perf_event_header *record,
			u64 time)
{
	const union perf_event *event = (const void *)record;
	struct task_times *task;

	if (record->type == PERF_RECORD_MMAP2 && (task = times_of(execs, event->mmap2.tid)))
		task->map = max(task->map, time);
	if (record->type == PERF_RECORD_EXIT && (task = times_of(execs, event->fork.tid)))
		task->exit = max(task->exit, time);
	if (record->type == PERF_RECORD_COMM && (record->misc & PERF_RECORD_MISC_COMM_EXEC) &&
	    (task = times_of(execs, event->comm.tid)) && time > task->exec) {
		task->exec = time;
		snprintf(task->name, sizeof(task->name), "%s", event->comm.comm);
	}
}

void set_id_execs__end_round(struct set_id_execs *execs)
{
	hash_map__for_each(struct task_times, task, &execs->older) {
		const struct task_times
			none = {},
			*later = hash_map__find(&execs->recent, hash_map__key(task), sizeof(u32)) ?:
					 &none;

		if (task->exec <= max(task->map, later->map) ||
		    task->exec > max(task->exit, later->exit))
			continue;
		if (!execs->count++)
			memcpy(execs->first_name, task->name, sizeof(task->name));
	}
	hash_map__exit(&execs->older);
	execs->older = execs->recent;
	execs->recent = (struct hash_map){};
}

void set_id_execs__warn(struct set_id_execs *execs)
{
	set_id_execs__end_round(execs);
	if (!execs->count)
		return;
	pr_warning(
		"%" PRIu64
		" task%s ran a set-user-ID, set-group-ID or unreadable file, such as %s; from then on the kernel recorded no probes, counters or maps of %s",
		execs->count, execs->count == 1 ? "" : "s", execs->first_name,
		execs->count == 1 ? "it or its children" : "them or their children");
	pr_hint("-a and -G record those too");
}

void set_id_execs__exit(struct set_id_execs *execs)
{
	hash_map__exit(&execs->recent);
	hash_map__exit(&execs->older);
}
