// SPDX-License-Identifier: GPL-2.0-only
#include "util/scope/target.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/scope/cgroup.h"

int target_opts__add_ids(pids_t *ids, const char *list, struct error *err)
{
	char *copy = strdup(list), *rest = copy;
	int ret = copy ? 0 : error__nomem(err);
	bool any = false;
	u64 id;

	/* Accept the spaces and newlines that pidof and pgrep print. */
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

static int add_threads_of(struct target *target, size_t first_pid)
{
	pids_t threads = {};
	int ret = 0;

	for (size_t i = first_pid; i < target->pids.nr; i++)
		ret = ret ?: procfs__unless_gone(procfs__threads(target->pids.items[i], &threads));
	vec__for_each(tid, &threads)
		ret = ret ?: pids__add_once(&target->tids, *tid);
	vec__exit(&threads);
	return ret;
}

static int add_children_of(const struct target *target, pid_t tid, pids_t *into)
{
	pids_t children = {};
	int ret = procfs__unless_gone(procfs__children(tid, &children));

	vec__for_each(child, &children) {
		if (!ret && !pids__contain(&target->left_out, *child))
			ret = pids__add_once(into, *child);
	}
	vec__exit(&children);
	return ret;
}

/* Unless @children is NULL, also adds to it the children of the threads from index @first_tid. */
static int add_tasks_from_proc(struct target *target, size_t first_tid, pids_t *children,
			       struct error *err)
{
	int ret = add_threads_of(target, 0);

	/*
	 * If @children is target->pids, their threads are appended to the list that this loop
	 * walks.
	 */
	for (size_t i = first_tid; !ret && children && i < target->tids.nr; i++) {
		const size_t nr_pids = target->pids.nr;

		ret = add_children_of(target, target->tids.items[i], children) ?:
			      add_threads_of(target, nr_pids);
	}
	return ret ? error__sys(err, -ret, "cannot list the target's threads") : 0;
}

int target__add_new_tasks(struct target *target, size_t first_tid, struct error *err)
{
	return add_tasks_from_proc(target, first_tid,
				   target->follows_children ? &target->pids : NULL, err);
}

static int add_user(struct target *target, const char *name, struct error *err)
{
	const struct passwd *user = getpwnam(name);
	u64 uid = user ? user->pw_uid : 0;
	pids_t all = {};
	int ret;

	if (!user && (!text__to_u64(name, &uid) || uid >= UINT32_MAX))
		return error__set(err, ENOENT, "there is no user %s", name);
	ret = procfs__processes(&all);
	vec__for_each(pid, &all) {
		struct proc_task task;

		if (!ret && !procfs__task(*pid, &task) && task.uid == uid &&
		    !pids__contain(&target->left_out, *pid))
			ret = pids__add_once(&target->pids, *pid);
	}
	vec__exit(&all);
	if (ret)
		return error__sys(err, -ret, "cannot list the processes in /proc");
	return target->pids.nr ? 0 : error__set(err, ESRCH, "the user %s has no process", name);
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

static int choose_tasks(struct target *target, const struct target_opts *opts, pid_t workload,
			struct error *err)
{
	size_t first_child;

	/*
	 * Leave out our own processes, which may descend from the target. The worker leads its own
	 * session, and its parent is the supervisor.
	 */
	if (vec__append(&target->left_out, getpid()) || vec__append(&target->left_out, workload) ||
	    (getsid(0) == getpid() && vec__append(&target->left_out, getppid())))
		return error__nomem(err);
	if (add_tasks(&target->pids, &opts->pids, true, err) ||
	    add_tasks(&target->tids, &opts->tids, false, err) ||
	    (opts->user && add_user(target, opts->user, err)))
		return error__code(err);
	target->follows_children = !opts->no_inherit;
	if (opts->tree)
		return add_tasks_from_proc(target, 0, &target->pids, err);
	/* Without --tree, existing children are left out. Only later children join the target. */
	first_child = target->left_out.nr;
	if (add_tasks_from_proc(target, 0, &target->left_out, err))
		return error__code(err);
	for (size_t i = first_child; opts->pids.nr && i < target->left_out.nr; i++)
		target->nr_old_children += !pids__contain(&target->pids, target->left_out.items[i]);
	return 0;
}

void target__tell_of_children(const struct target *target)
{
	if (!target->nr_old_children || !target->follows_children)
		return;
	pr_notice("the target has %zu child process%s already, which -p leaves out",
		  target->nr_old_children, target->nr_old_children == 1 ? "" : "es");
	pr_hint("--tree takes them in");
}

static int choose_cpus(struct target *target, const char *list, struct error *err)
{
	target->chosen_cpus = list;
	if (cpus__online(&target->cpus, list, err))
		return error__code(err);
	return cpus__read_histories(&target->cpu_histories) ? error__nomem(err) : 0;
}

int target__init(struct target *target, const struct target_opts *opts, pid_t workload,
		 struct error *err)
{
	bool cpu_wide = opts->all_cpus || opts->cpu_list || opts->cgroup;

	*target = (struct target){ .kind = workload && !cpu_wide ? TARGET_WORKLOAD : TARGET_CPUS };
	if (opts->tree && !opts->pids.nr && !opts->user)
		return error__set(err, EINVAL, "--tree needs -p or -u");
	if (opts->pids.nr || opts->tids.nr || opts->user) {
		if (opts->cgroup)
			return error__set(err, EINVAL, "-G cannot be used with -p, -t or -u");
		target->kind = TARGET_TASKS;
		if (cpu_wide)
			pr_warning("%s -a and -C",
				   opts->user ? "-u overrides" : "-p and -t override");
	}
	if (choose_cpus(target, target->kind == TARGET_CPUS ? opts->cpu_list : NULL, err))
		return error__code(err);
	if (target->kind != TARGET_WORKLOAD && !procfs__is_ours()) {
		error__set(err, ENOENT, "/proc does not show this PID namespace's tasks");
		return error__hint(err, "mount it afresh, as unshare --mount-proc does");
	}
	if (target->kind == TARGET_TASKS)
		return choose_tasks(target, opts, workload, err);
	if (opts->cgroup) {
		target->cgroup_fd = cgroup__open(opts->cgroup, err);
		if (target->cgroup_fd < 0)
			return target->cgroup_fd;
		target->cgroup = opts->cgroup;
	}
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
		int ret = procfs__unless_gone(procfs__task(*tid, &task) ?:
						      pids__add_once(pids, task.pid));

		if (ret)
			return ret;
	}
	return 0;
}

void target__warn_of_hotplug(const struct target *target, bool has_outputs)
{
	cpu_histories_t now = {};

	cpus__read_histories(&now);
	for (int cpu = 0; cpu < (int)min(now.nr, target->cpu_histories.nr); cpu++) {
		if (now.items[cpu] == target->cpu_histories.items[cpu])
			continue;
		if (!perf_cpu_map__has(target->cpus, (struct perf_cpu){ cpu })) {
			if (!target->chosen_cpus)
				pr_warning(
					"CPU %d came online during the run, and nothing on it was recorded",
					cpu);
		} else if (target->kind == TARGET_CPUS) {
			/*
			 * A per-CPU event ends when its CPU goes offline. A per-task event does
			 * not.
			 */
			pr_warning(
				"CPU %d went offline during the run, and was not recorded from then on",
				cpu);
		} else if (has_outputs) {
			pr_warning(
				"CPU %d went offline during the run, and what programs sent on it from then on was not recorded",
				cpu);
		}
	}
	vec__exit(&now);
}

void target__exit(struct target *target)
{
	perf_cpu_map__put(target->cpus);
	vec__exit(&target->cpu_histories);
	vec__exit(&target->tids);
	vec__exit(&target->pids);
	vec__exit(&target->left_out);
	if (target->cgroup)
		close(target->cgroup_fd);
	*target = (struct target){};
}
