// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/follower.h"

#include <bpf/bpf.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/record/follower-hooks.h"

/* The kernel's PROC_PID_INIT_INO and MINORBITS. */
#define FIRST_PID_NAMESPACE 0xEFFFFFFCU
#define MINOR_BITS	    20

/* How often to look for threads that were started by one that was not in the map yet. */
#define RESCANS 16

static int add_key(const struct follower *follower, u64 key, struct error *err)
{
	const u8 unused = 0;

	if (!bpf_map_update_elem(follower->tasks->fd, &key, &unused, BPF_ANY))
		return 0;
	return error__sys(err, errno, "cannot put the target into the map %s",
			  follower->tasks->name);
}

static int find_namespace(struct follow_config *config, struct error *err)
{
	struct stat ns;

	if (stat("/proc/self/ns/pid", &ns))
		return error__sys(err, errno, "cannot read /proc/self/ns/pid");
	if (ns.st_ino != FIRST_PID_NAMESPACE) {
		config->ns_dev = (u64)major(ns.st_dev) << MINOR_BITS | minor(ns.st_dev);
		config->ns_ino = ns.st_ino;
	}
	return 0;
}

/* A program can ask only for a task's number in the first namespace, or in the task's own. */
static int check_namespace(const struct follow_config *config, pid_t tid, struct error *err)
{
	struct stat ns;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/ns/pid", tid);
	if (!config->ns_ino || stat(path, &ns) || ns.st_ino == config->ns_ino)
		return 0;
	error__set(err, EXDEV, "task %d is in a PID namespace within this one", tid);
	return error__hint(err, "run perf bpf in that namespace, or outside of all");
}

static int add_tasks(const struct follower *follower, const struct follow_config *config,
		     struct target *target, struct error *err)
{
	size_t done = 0;

	if (target->kind == TARGET_WORKLOAD)
		return add_key(follower, KEY_WAITING | target->tids.items[0], err);
	for (int scan = 0; scan <= RESCANS && done < target->tids.nr; scan++) {
		for (; done < target->tids.nr; done++) {
			pid_t tid = target->tids.items[done];

			if (check_namespace(config, tid, err) || add_key(follower, tid, err))
				return error__code(err);
		}
		if (target__add_new_threads(target, err))
			return error__code(err);
	}
	return 0;
}

static int add_cpus(const struct follower *follower, const struct target *target, struct error *err)
{
	struct perf_cpu cpu;
	int index, ret = 0;

	perf_cpu_map__for_each_cpu(cpu, index, target->cpus)
		ret = ret ?: add_key(follower, KEY_CPU | cpu.cpu, err);
	return ret;
}

static int attach_hooks(struct follower *follower, const struct follow_config *config, bool inherit,
			struct error *err)
{
	for (int hook = HOOK_EXIT; hook <= (inherit ? HOOK_FORK : HOOK_EXEC); hook++) {
		int link = follower_hook__attach(hook, config, follower->config->fd,
						 follower->tasks->fd, err);

		if (link < 0)
			return link;
		if (vec__append(&follower->links, link)) {
			close(link);
			return error__nomem(err);
		}
	}
	return 0;
}

int follower__start(struct follower *follower, const map_list_t *maps, struct target *target,
		    bool inherit, struct error *err)
{
	const struct loaded_map *config_map = map_list__find(maps, "perf_bpf_target");
	const struct loaded_map *tasks = map_list__find(maps, "perf_bpf_tasks");
	struct follow_config config = { .mode = target->kind == TARGET_CPUS ? FOLLOW_CPUS :
									      FOLLOW_TASKS };

	if (!config_map || !tasks)
		return 0;
	if (config_map->type != BPF_MAP_TYPE_ARRAY || config_map->value_size != sizeof(config) ||
	    tasks->type != BPF_MAP_TYPE_HASH || tasks->key_size != sizeof(u64) ||
	    tasks->value_size != sizeof(u8))
		return error__set(err, EINVAL, "the maps %s and %s are not those of perf-bpf.h",
				  config_map->name, tasks->name);
	follower->config = config_map;
	follower->tasks = tasks;
	if (find_namespace(&config, err))
		return error__code(err);
	if (bpf_map_update_elem(config_map->fd, &(u32){ 0 }, &config, BPF_ANY))
		return error__sys(err, errno, "cannot fill the map %s", config_map->name);
	if (target->kind == TARGET_CPUS)
		return add_cpus(follower, target, err);
	if (attach_hooks(follower, &config, inherit, err))
		return error__code(err);
	return add_tasks(follower, &config, target, err);
}

void follower__warn(const struct follower *follower)
{
	struct follow_config config;

	if (follower->config && !bpf_map_lookup_elem(follower->config->fd, &(u32){ 0 }, &config) &&
	    config.overflows) {
		pr_warning(
			"perf_bpf_is_target() has missed %u tasks, since it holds only %u at once",
			config.overflows, follower->tasks->max_entries);
		pr_hint("define PERF_BPF_TASKS_MAX before perf-bpf.h is included");
	}
}

void follower__exit(struct follower *follower)
{
	vec__for_each(link, &follower->links)
		close(*link);
	vec__exit(&follower->links);
}
