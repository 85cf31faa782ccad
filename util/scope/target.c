// SPDX-License-Identifier: GPL-2.0-only
#include "util/scope/target.h"

#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"

int target_opts__add_ids(pids_t *ids, const char *list, struct error *err)
{
	char *copy = strdup(list), *rest = copy;
	int ret = copy ? 0 : error__nomem(err);
	bool any = false;
	u64 id;

	/* pidof and pgrep put spaces and newlines between theirs. */
	for (char *word; !ret && (word = strsep(&rest, ", \t\r\n"));) {
		if (!*word)
			continue;
		any = true;
		if (!text__to_u64(word, &id) || !id || id > INT32_MAX)
			ret = error__set(err, EINVAL, "\"%s\" is not the number of a task", word);
		else if (pids__add_once(ids, id))
			ret = error__nomem(err);
	}
	free(copy);
	return ret || any ? ret : error__set(err, EINVAL, "the list is empty");
}

int target__add_new_threads(struct target *target, struct error *err)
{
	pids_t threads = {};
	int ret = 0;

	vec__for_each(pid, &target->pids) {
		ret = procfs__threads(*pid, &threads);
		if (ret && ret != -ENOENT && ret != -ESRCH)
			break;
		ret = 0;
	}
	vec__for_each(tid, &threads)
		ret = ret ?: pids__add_once(&target->tids, *tid);
	vec__exit(&threads);
	return ret ? error__sys(err, -ret, "cannot list the target's threads") : 0;
}

static int add_tasks(pids_t *into, const pids_t *ids, bool whole_process, struct error *err)
{
	struct proc_task task;

	vec__for_each(id, ids) {
		int ret = procfs__task(*id, &task);

		if (ret == -ENOENT)
			return error__set(err, ESRCH, "there is no %s %d",
					  whole_process ? "process" : "thread", *id);
		ret = ret ?: pids__add_once(into, whole_process ? task.pid : *id);
		if (ret)
			return error__sys(err, -ret, "cannot read /proc/%d", *id);
	}
	return 0;
}

static int choose_cpus(struct target *target, const char *list, struct error *err)
{
	struct perf_cpu cpu;
	int index;

	target->chosen_cpus = list;
	if (cpus__online(&target->cpus, list, err))
		return error__code(err);
	perf_cpu_map__for_each_cpu(cpu, index, target->cpus) {
		if (vec__append(&target->incarnations, cpus__incarnation(cpu.cpu)))
			return error__nomem(err);
	}
	return 0;
}

int target__init(struct target *target, const struct target_opts *opts, pid_t workload,
		 struct error *err)
{
	bool cpu_wide = opts->all_cpus || opts->cpu_list;

	*target = (struct target){ .kind = workload && !cpu_wide ? TARGET_WORKLOAD : TARGET_CPUS };
	if (opts->pids.nr || opts->tids.nr) {
		target->kind = TARGET_TASKS;
		if (cpu_wide)
			pr_warning("-p and -t override -a and -C");
	}
	if (choose_cpus(target, target->kind == TARGET_CPUS ? opts->cpu_list : NULL, err))
		return error__code(err);
	if (target->kind != TARGET_WORKLOAD && !procfs__is_ours()) {
		error__set(err, ENOENT, "/proc does not show this PID namespace's tasks");
		return error__hint(err, "mount it afresh, as unshare --mount-proc does");
	}
	if (target->kind == TARGET_TASKS)
		return add_tasks(&target->pids, &opts->pids, true, err)		 ?:
			       add_tasks(&target->tids, &opts->tids, false, err) ?:
			       target__add_new_threads(target, err);
	if (vec__append(&target->tids, target->kind == TARGET_WORKLOAD ? workload : ANY_TASK))
		return error__nomem(err);
	return 0;
}

int target__processes(const struct target *target, pids_t *pids)
{
	struct proc_task task;

	if (target->kind == TARGET_CPUS)
		return procfs__processes(pids);
	vec__for_each(tid, &target->tids) {
		int ret = procfs__task(*tid, &task) ?: pids__add_once(pids, task.pid);

		if (ret && ret != -ENOENT && ret != -ESRCH)
			return ret;
	}
	return 0;
}

void target__warn_of_hotplug(const struct target *target)
{
	struct perf_cpu_map *online;
	struct perf_cpu cpu;
	struct error err;
	int index;

	/* Events on a CPU end when it goes offline. Those on a task do not. */
	perf_cpu_map__for_each_cpu(cpu, index, target->cpus) {
		if (target->kind == TARGET_CPUS &&
		    cpus__incarnation(cpu.cpu) != target->incarnations.items[index])
			pr_warning(
				"CPU %d went offline during the run, and was not recorded from then on",
				cpu.cpu);
	}
	if (target->chosen_cpus || cpus__online(&online, NULL, &err))
		return;
	perf_cpu_map__for_each_cpu(cpu, index, online) {
		if (!perf_cpu_map__has(target->cpus, cpu))
			pr_warning(
				"CPU %d came online during the run, and nothing on it was recorded",
				cpu.cpu);
	}
	perf_cpu_map__put(online);
}

void target__exit(struct target *target)
{
	perf_cpu_map__put(target->cpus);
	vec__exit(&target->incarnations);
	vec__exit(&target->tids);
	vec__exit(&target->pids);
	*target = (struct target){};
}
