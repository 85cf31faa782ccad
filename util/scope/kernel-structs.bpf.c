// SPDX-License-Identifier: GPL-2.0-only
/*
 * The scope's BPF programs that read kernel structs. They need the kernel's BTF, which is slow to
 * load. So they are kept apart from task-scope.bpf.c, and only runs that need them load them.
 */
#include <perf-bpf.h>

#include "util/scope/task-keys.h"

PERF_BPF_DECLARE_TARGET();

#define RELOCATED __attribute__((preserve_access_index))

struct task_struct {
	int pid;
} RELOCATED;

struct kernfs_node {
	__u64 id;
} RELOCATED;

struct cgroup_subsys_state {
	struct cgroup *cgroup;
	struct cgroup_subsys_state *parent;
} RELOCATED;

struct cgroup {
	struct cgroup_subsys_state self;
	struct kernfs_node *kn;
} RELOCATED;

static __always_inline void add_key(__u64 key, __u8 origin)
{
	const __u32 zero = 0;
	struct perf_bpf__target *target = bpf_map_lookup_elem(&perf_bpf_target, &zero);

	if (bpf_map_update_elem(&perf_bpf_tasks, &key, &origin, BPF_ANY) && target)
		__sync_fetch_and_add(&target->overflows, 1);
}

/*
 * The three tid_* programs maintain the SCOPE_KEY_GLOBAL_TID keys. A gate uses those keys to look
 * up a task other than the current one, such as the task that is being woken.
 */
SEC("raw_tp/sched_process_fork")
int tid_on_fork(struct bpf_raw_tracepoint_args *ctx)
{
	const struct task_struct *child = (void *)ctx->args[1];

	if (perf_bpf_is_target())
		add_key(SCOPE_KEY_GLOBAL_TID | BPF_CORE_READ(child, pid), SCOPE_DESCENDANT);
	return 0;
}

SEC("raw_tp/sched_process_exec")
int tid_on_exec(struct bpf_raw_tracepoint_args *ctx)
{
	const __u64 old = SCOPE_KEY_GLOBAL_TID | (__u32)ctx->args[1];
	const int found = perf_bpf__find_task(&perf_bpf_target, &perf_bpf_tasks);

	if (!bpf_map_delete_elem(&perf_bpf_tasks, &old) || found)
		add_key(SCOPE_KEY_GLOBAL_TID | (__u32)bpf_get_current_pid_tgid(),
			found ? found - 1 : SCOPE_ORIGINAL);
	return 0;
}

SEC("raw_tp/sched_process_exit")
int tid_on_exit(void *ctx)
{
	const __u64 key = SCOPE_KEY_GLOBAL_TID | (__u32)bpf_get_current_pid_tgid();

	bpf_map_delete_elem(&perf_bpf_tasks, &key);
	return 0;
}

SEC("raw_tp/cgroup_mkdir")
int cgroup_on_mkdir(struct bpf_raw_tracepoint_args *ctx)
{
	const struct cgroup *cgroup = (void *)ctx->args[0];
	const __u64 parent = SCOPE_KEY_CGROUP | BPF_CORE_READ(cgroup, self.parent, cgroup, kn, id);

	if (bpf_map_lookup_elem(&perf_bpf_tasks, &parent))
		add_key(SCOPE_KEY_CGROUP | BPF_CORE_READ(cgroup, kn, id), SCOPE_ORIGINAL);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
