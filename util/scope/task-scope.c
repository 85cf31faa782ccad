// SPDX-License-Identifier: GPL-2.0-only
#include "util/scope/task-scope.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/base/embed.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/scope/cgroup.h"
#include "util/scope/task-keys.h"
#include "util/sys/privilege.h"

#define CONFIG_MAP "perf_bpf_target"
#define TASKS_MAP  "perf_bpf_tasks"

/* The kernel's PROC_PID_INIT_INO and MINORBITS. */
#define FIRST_PID_NAMESPACE 0xEFFFFFFCU
#define MINOR_BITS	    20

EMBED_BPF(hooks_object, "scope/task-scope");
EMBED_BPF(struct_hooks_object, "scope/kernel-structs");

/* Must match struct perf_bpf__target in perf-bpf.h. */
struct scope_config {
	u32 mode;
	u32 overflows;
	u64 ns_dev, ns_ino;
};

u32 task_scope__wanted_by(const struct bpf_object *object)
{
	const struct bpf_map *tasks = bpf_object__find_map_by_name(object, TASKS_MAP);

	return tasks && bpf_object__find_map_by_name(object, CONFIG_MAP) ?
		       bpf_map__max_entries(tasks) :
		       0;
}

static int refused(int code, const char *what, struct error *err)
{
	error__sys(err, code, "cannot follow the target: %s", what);
	return privilege__explain(err, PRIVILEGE_BPF);
}

int task_scope__create(struct task_scope *scope, struct error *err)
{
	int config, tasks;

	if (scope->created)
		return 0;
	scope->capacity = scope->capacity ?: SCOPE_TASKS_MAX;
	config = bpf_map_create(BPF_MAP_TYPE_ARRAY, CONFIG_MAP, sizeof(u32),
				sizeof(struct scope_config), 1, NULL);
	tasks = config < 0 ? config :
			     bpf_map_create(BPF_MAP_TYPE_HASH, TASKS_MAP, sizeof(u64), sizeof(u8),
					    scope->capacity, NULL);
	if (tasks < 0) {
		file__close(&config);
		return refused(-tasks, "the map " TASKS_MAP, err);
	}
	scope->created = true;
	scope->config_fd = config;
	scope->tasks_fd = tasks;
	return 0;
}

int task_scope__share(const struct task_scope *scope, struct bpf_object *object, struct error *err)
{
	struct bpf_map *config = bpf_object__find_map_by_name(object, CONFIG_MAP);
	struct bpf_map *tasks = bpf_object__find_map_by_name(object, TASKS_MAP);
	int ret;

	if (!config || !tasks)
		return 0;
	if (bpf_map__type(config) != BPF_MAP_TYPE_ARRAY ||
	    bpf_map__value_size(config) != sizeof(struct scope_config) ||
	    bpf_map__type(tasks) != BPF_MAP_TYPE_HASH || bpf_map__key_size(tasks) != sizeof(u64) ||
	    bpf_map__value_size(tasks) != sizeof(u8))
		return error__set(err, EINVAL,
				  "the maps " CONFIG_MAP " and " TASKS_MAP
				  " are not those of perf-bpf.h");
	ret = bpf_map__reuse_fd(config, scope->config_fd) ?:
							    bpf_map__reuse_fd(tasks, scope->tasks_fd);
	return ret ? error__sys(err, -ret, "cannot give it the map " TASKS_MAP) : 0;
}

int task_scope__check_object(const struct bpf_object *object, const struct target *target,
			     struct error *err)
{
	if (!target->cgroup || !task_scope__wanted_by(object) ||
	    btf__find_by_name_kind(bpf_object__btf(object), "perf_bpf__mode", BTF_KIND_ENUM) > 0)
		return 0;
	error__set(err, EINVAL,
		   "its perf_bpf_is_target() is from a perf-bpf.h that knows no cgroups");
	return error__hint(err, "for -G, compile it again");
}

static int add_key(const struct task_scope *scope, u64 key, struct error *err)
{
	const u8 origin = SCOPE_ORIGINAL;

	if (!bpf_map_update_elem(scope->tasks_fd, &key, &origin, BPF_ANY))
		return 0;
	return error__sys(err, errno, "cannot put the target into the map " TASKS_MAP);
}

static int write_config(struct task_scope *scope, enum scope_mode mode, struct error *err)
{
	struct scope_config config = { .mode = mode };
	struct stat ns;

	if (stat("/proc/self/ns/pid", &ns))
		return error__sys(err, errno, "cannot read /proc/self/ns/pid");
	if (ns.st_ino != FIRST_PID_NAMESPACE) {
		config.ns_dev = (u64)major(ns.st_dev) << MINOR_BITS | minor(ns.st_dev);
		config.ns_ino = scope->pid_namespace = ns.st_ino;
	}
	if (bpf_map_update_elem(scope->config_fd, &(u32){ 0 }, &config, BPF_ANY))
		return error__sys(err, errno, "cannot fill the map " CONFIG_MAP);
	return 0;
}

/*
 * on_exec and on_exit replace tid keys, which only running tasks have. on_rename replaces
 * SCOPE_KEY_WAITING, which only a workload has.
 */
static bool needs_hook(const char *name, const struct target *target, bool inherit)
{
	if (text__ends_with(name, "on_fork") && !inherit)
		return false;
	if (text__after(name, "cgroup_") || target->kind == TARGET_CPUS)
		return text__after(name, "cgroup_") && target->cgroup;
	if (strcmp(name, "on_exec") == 0 || strcmp(name, "on_exit") == 0)
		return target->kind == TARGET_TASKS;
	return strcmp(name, "on_rename") != 0 || target->kind == TARGET_WORKLOAD;
}

static int attach_hooks(struct task_scope *scope, const struct bpf_object *hooks, struct error *err)
{
	/*
	 * Attach in reverse order, so that the hooks that remove tasks run before any that add
	 * them.
	 */
	for (struct bpf_program *prog = NULL; (prog = bpf_object__prev_program(hooks, prog));) {
		const char *tracepoint = basename(bpf_program__section_name(prog));
		int link;

		if (!bpf_program__autoload(prog))
			continue;
		link = bpf_raw_tracepoint_open(tracepoint, bpf_program__fd(prog));
		if (link < 0)
			return refused(-link, tracepoint, err);
		if (vec__append(&scope->links, link)) {
			close(link);
			return error__nomem(err);
		}
	}
	return 0;
}

/* Loads and attaches @hooks, which is NULL, with errno set, if libbpf failed to open it. */
static int start_hooks(struct task_scope *scope, struct bpf_object *hooks,
		       const struct target *target, bool inherit, struct error *err)
{
	struct bpf_program *prog;
	int ret;

	if (!hooks)
		return refused(errno, "libbpf cannot open our programs", err);
	bpf_object__for_each_program(prog, hooks)
		bpf_program__set_autoload(prog,
					  needs_hook(bpf_program__name(prog), target, inherit));
	if (task_scope__share(scope, hooks, err))
		return error__code(err);
	ret = bpf_object__load(hooks);
	if (ret)
		return refused(-ret,
			       hooks == scope->hooks ?
				       "our programs do not load" :
				       "our programs, which need the kernel's BTF, do not load",
			       err);
	return attach_hooks(scope, hooks, err);
}

static int add_cpus_and_cgroups(const struct task_scope *scope, const struct target *target,
				struct error *err)
{
	cgroup_ids_t ids = {};
	struct perf_cpu cpu;
	int index, ret = target->cgroup ? cgroup__list_ids(target->cgroup_fd, &ids) : 0;

	if (ret)
		error__sys(err, -ret, "cannot list the cgroups in %s", target->cgroup);
	vec__for_each(id, &ids)
		ret = ret ?: add_key(scope, SCOPE_KEY_CGROUP | *id, err);
	vec__exit(&ids);
	perf_cpu_map__for_each_cpu(cpu, index, target->cpus)
		ret = ret ?: add_key(scope, SCOPE_KEY_CPU | cpu.cpu, err);
	return ret;
}

#define open_embedded(name) bpf_object__open_mem(name, name##_end - (name), NULL)

int task_scope__start(struct task_scope *scope, const struct target *target, bool inherit,
		      struct error *err)
{
	const bool tasks = target->kind != TARGET_CPUS;
	int ret;

	if (!scope->created)
		return 0;
	ret = write_config(scope,
			   tasks	  ? SCOPE_TASKS :
			   target->cgroup ? SCOPE_CGROUPS :
					    SCOPE_CPUS,
			   err);
	if (ret || !scope->asked)
		return ret;
	if (tasks)
		ret = start_hooks(scope, scope->hooks = open_embedded(hooks_object), target,
				  inherit, err);
	if (!ret && (tasks ? scope->needs_tids : !!target->cgroup))
		ret = start_hooks(scope, scope->struct_hooks = open_embedded(struct_hooks_object),
				  target, inherit, err);
	return ret || tasks ? ret : add_cpus_and_cgroups(scope, target, err);
}

/* A BPF program can get a task's tid only in the initial PID namespace or in the task's own. */
static int check_namespace(const struct task_scope *scope, pid_t tid, struct error *err)
{
	struct stat ns;
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/ns/pid", tid);
	if (!scope->pid_namespace || stat(path, &ns) || ns.st_ino == scope->pid_namespace)
		return 0;
	error__set(err, EXDEV, "task %d is in a PID namespace within this one", tid);
	return error__hint(err, "run perf bpf in that namespace, or outside of all");
}

int task_scope__add_thread(const struct task_scope *scope, const struct target *target, pid_t tid,
			   struct error *err)
{
	if (!scope->asked || target->kind == TARGET_CPUS)
		return 0;
	if (target->kind == TARGET_WORKLOAD)
		return add_key(scope, SCOPE_KEY_WAITING | tid, err);
	if (check_namespace(scope, tid, err) || add_key(scope, tid, err) ||
	    (scope->needs_tids && !scope->pid_namespace &&
	     add_key(scope, SCOPE_KEY_GLOBAL_TID | tid, err)))
		return error__code(err);
	/*
	 * If the thread has already exited, no hook will remove its key, and its tid may be reused.
	 */
	if (procfs__task(tid, &(struct proc_task){}) == -ENOENT) {
		bpf_map_delete_elem(scope->tasks_fd, &(u64){ tid });
		bpf_map_delete_elem(scope->tasks_fd, &(u64){ SCOPE_KEY_GLOBAL_TID | tid });
	}
	return 0;
}

void task_scope__warn(const struct task_scope *scope)
{
	struct scope_config config;

	if (!scope->created || bpf_map_lookup_elem(scope->config_fd, &(u32){ 0 }, &config) ||
	    !config.overflows)
		return;
	pr_warning(
		"perf_bpf_is_target() has missed %u tasks, since it holds only %u at once; so have the events of programs and their outputs",
		config.overflows, scope->capacity);
	pr_hint("define PERF_BPF_TASKS_MAX before perf-bpf.h is included, and add PERF_BPF_DECLARE_TARGET()");
}

void task_scope__exit(struct task_scope *scope)
{
	vec__for_each(link, &scope->links)
		close(*link);
	vec__exit(&scope->links);
	bpf_object__close(scope->hooks);
	bpf_object__close(scope->struct_hooks);
	if (scope->created) {
		close(scope->config_fd);
		close(scope->tasks_fd);
	}
	*scope = (struct task_scope){};
}
