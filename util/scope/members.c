// SPDX-License-Identifier: GPL-2.0-only
#include "util/scope/members.h"

#include <string.h>

/* Enough for a tid to end, be used again, exec and end once more within one round. */
#define CHANGES_KEPT 6

struct change {
	u64 time;
	u32 pid; /* of the process that it is in from then on; 0 once it has exited */
};

struct member {
	bool original;
	u8 nr;
	struct change changes[CHANGES_KEPT]; /* the latest first */
};

/* Each CPU's records are in order, but a task may move between CPUs. */
static struct member *add_change(struct members *members, u32 tid, struct change change)
{
	struct member *member =
		hash_map__findnew(&members->tasks, &tid, sizeof(tid), sizeof(*member), NULL);
	u8 at = 0;

	members->failed |= !member;
	if (!member)
		return NULL;
	while (at < member->nr && member->changes[at].time > change.time)
		at++;
	if (at == CHANGES_KEPT)
		return member;
	member->nr += member->nr < CHANGES_KEPT;
	memmove(&member->changes[at + 1], &member->changes[at],
		(member->nr - 1 - at) * sizeof(change));
	member->changes[at] = change;
	return member;
}

int members__init(struct members *members, struct target *target, struct error *err)
{
	*members = (struct members){ .in_use = target->kind != TARGET_CPUS };
	if (!members->in_use)
		return 0;
	if (target__add_new_threads(target, err))
		return error__code(err);
	vec__for_each(tid, &target->tids) {
		struct proc_task task = {};
		struct member *member;

		/* A workload joins with its exec, and a thread that has gone never does. */
		if (target->kind == TARGET_TASKS && procfs__task(*tid, &task))
			continue;
		member = add_change(members, *tid, (struct change){ 0, task.pid });
		if (!member)
			return error__nomem(err);
		member->original = true;
	}
	return 0;
}

void members__note(struct members *members, const struct perf_event_header *record, u64 time)
{
	const struct perf_record_fork *task = (const void *)record;
	const struct perf_record_comm *comm = (const void *)record;

	if (!members->in_use)
		return;
	if (record->type == PERF_RECORD_FORK)
		add_change(members, task->tid, (struct change){ time, task->pid });
	else if (record->type == PERF_RECORD_EXIT)
		add_change(members, task->tid, (struct change){ time, 0 });
	/* A thread that execs takes over the tid of its process's first, which has just exited. */
	else if (record->type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
		add_change(members, comm->tid, (struct change){ time, comm->pid });
}

bool members__has(const struct members *members, u32 pid, u32 tid, u64 time, bool inherit)
{
	const struct member *member;

	if (!members->in_use)
		return true;
	member = hash_map__find(&members->tasks, &tid, sizeof(tid));
	if (!member || !(inherit || member->original))
		return false;
	for (u8 i = 0; i < member->nr; i++) {
		if (member->changes[i].time <= time)
			return pid && member->changes[i].pid == pid;
	}
	return false;
}

void members__exit(struct members *members)
{
	hash_map__exit(&members->tasks);
}
