// SPDX-License-Identifier: GPL-2.0-only
#include "util/scope/task-scope.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "util/base/embed.h"
#include "util/base/file.h"
#include "util/base/log.h"
#include "util/scope/task-keys.h"
#include "util/sys/privilege.h"

#define CONFIG_MAP "perf_bpf_target"
#define TASKS_MAP  "perf_bpf_tasks"

/* The kernel's PROC_PID_INIT_INO and MINORBITS. */
#define FIRST_PID_NAMESPACE 0xEFFFFFFCU
#define MINOR_BITS	    20

EMBED_BPF(hooks_object, "scope/task-scope");

/* struct perf_bpf__target of perf-bpf.h. */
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

int task_scope__create(struct task_scope *scope, u32 capacity, struct error *err)
{
	int config, tasks;

	if (scope->capacity)
		return 0;
	config = bpf_map_create(BPF_MAP_TYPE_ARRAY, CONFIG_MAP, sizeof(u32),
				sizeof(struct scope_config), 1, NULL);
	tasks = config < 0 ? config :
			     bpf_map_create(BPF_MAP_TYPE_HASH, TASKS_MAP, sizeof(u64), sizeof(u8),
					    capacity, NULL);
	if (tasks < 0) {
		file__close(&config);
		return refused(-tasks, "the map " TASKS_MAP, err);
	}
	*scope =
		(struct task_scope){ .capacity = capacity, .config_fd = config, .tasks_fd = tasks };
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

static void leave_out(struct bpf_object *hooks, const char *name)
{
	bpf_program__set_autoload(bpf_object__find_program_by_name(hooks, name), false);
}

static int load_hooks(struct task_scope *scope, enum target_kind target, bool inherit,
		      struct error *err)
{
	int ret;

	scope->hooks = bpf_object__open_mem(hooks_object, hooks_object_end - hooks_object, NULL);
	if (!scope->hooks)
		return refused(errno, "libbpf cannot open our programs", err);
	if (!inherit)
		leave_out(scope->hooks, "on_fork");
	/* A workload is never known by its tid, and a running task never waits for an exec. */
	if (target == TARGET_WORKLOAD) {
		leave_out(scope->hooks, "on_exec");
		leave_out(scope->hooks, "on_exit");
	} else {
		leave_out(scope->hooks, "on_rename");
	}
	if (task_scope__share(scope, scope->hooks, err))
		return error__code(err);
	ret = bpf_object__load(scope->hooks);
	return ret ? refused(-ret, "the kernel refuses our programs", err) : 0;
}

static int attach_hooks(struct task_scope *scope, struct error *err)
{
	/* From the last, so that no task is entered before something would take it out. */
	for (struct bpf_program *prog = NULL;
	     (prog = bpf_object__prev_program(scope->hooks, prog));) {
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

int task_scope__start(struct task_scope *scope, const struct target *target, bool inherit,
		      struct error *err)
{
	struct perf_cpu cpu;
	int index, ret;

	if (!scope->capacity)
		return 0;
	if (target->kind != TARGET_CPUS)
		return write_config(scope, SCOPE_TASKS, err)		     ?:
			       load_hooks(scope, target->kind, inherit, err) ?:
			       attach_hooks(scope, err);
	ret = write_config(scope, SCOPE_CPUS, err);
	perf_cpu_map__for_each_cpu(cpu, index, target->cpus)
		ret = ret ?: add_key(scope, SCOPE_KEY_CPU | cpu.cpu, err);
	return ret;
}

/* A program can ask only for a task's number in the first namespace, or in the task's own. */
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
	if (!scope->capacity || target->kind == TARGET_CPUS)
		return 0;
	if (target->kind == TARGET_WORKLOAD)
		return add_key(scope, SCOPE_KEY_WAITING | tid, err);
	if (check_namespace(scope, tid, err) || add_key(scope, tid, err))
		return error__code(err);
	/* Nothing would take out a thread that has exited already, and its tid may be used again.
	 */
	if (procfs__task(tid, &(struct proc_task){}) == -ENOENT)
		bpf_map_delete_elem(scope->tasks_fd, &(u64){ tid });
	return 0;
}

void task_scope__warn(const struct task_scope *scope)
{
	struct scope_config config;

	if (!scope->capacity || bpf_map_lookup_elem(scope->config_fd, &(u32){ 0 }, &config) ||
	    !config.overflows)
		return;
	pr_warning("perf_bpf_is_target() has missed %u tasks, since it holds only %u at once",
		   config.overflows, scope->capacity);
	pr_hint("define PERF_BPF_TASKS_MAX before perf-bpf.h is included");
}

void task_scope__exit(struct task_scope *scope)
{
	vec__for_each(link, &scope->links)
		close(*link);
	vec__exit(&scope->links);
	bpf_object__close(scope->hooks);
	if (scope->capacity) {
		close(scope->config_fd);
		close(scope->tasks_fd);
	}
	*scope = (struct task_scope){};
}
