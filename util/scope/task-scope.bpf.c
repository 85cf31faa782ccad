// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the map of the target's tasks up to date. User space knows a thread only by its tid, and
 * adds it under that key. These programs add tasks by the address of their task_struct, which stays
 * valid until the task is freed.
 */
#include <perf-bpf.h>

#include "util/scope/task-keys.h"

PERF_BPF_DECLARE_TARGET();

static __always_inline struct perf_bpf__target *config(void)
{
	const __u32 zero = 0;

	return bpf_map_lookup_elem(&perf_bpf_target, &zero);
}

static __always_inline void add_task(__u64 task, __u8 origin)
{
	struct perf_bpf__target *target;

	if (bpf_map_update_elem(&perf_bpf_tasks, &task, &origin, BPF_ANY) && (target = config()))
		__sync_fetch_and_add(&target->overflows, 1);
}

static __always_inline int remove_key(__u64 key)
{
	return !bpf_map_delete_elem(&perf_bpf_tasks, &key);
}

/* If @key is in the map, replaces it with the address of the current task. */
static __always_inline int replace_key(__u64 key)
{
	if (bpf_map_lookup_elem(&perf_bpf_tasks, &key)) {
		add_task(bpf_get_current_task(), SCOPE_ORIGINAL);
		remove_key(key);
	}
	return 0;
}

/*
 * A new task may reuse the address of a freed one. If on_free() missed that task or failed to lock
 * the map, the stale key would make an unrelated task look like the target's. So it is removed
 * here.
 */
SEC("raw_tp/sched_process_fork")
int on_fork(struct bpf_raw_tracepoint_args *ctx)
{
	const __u64 child = ctx->args[1];

	if (perf_bpf_is_target())
		add_task(child, SCOPE_DESCENDANT);
	else if (bpf_map_lookup_elem(&perf_bpf_tasks, &child))
		remove_key(child);
	return 0;
}

/* Tasks are removed when freed, not at exit: after exit, they still close files and switch out. */
SEC("raw_tp/sched_process_free")
int on_free(struct bpf_raw_tracepoint_args *ctx)
{
	remove_key(ctx->args[0]);
	return 0;
}

/* exec renames the task right after it enables the events that have enable_on_exec. */
SEC("raw_tp/task_rename")
int on_rename(void *ctx)
{
	const struct perf_bpf__target *target = config();

	return target ? replace_key(SCOPE_KEY_WAITING | perf_bpf__tid(target)) : 0;
}

/* A thread that calls exec takes over the tid of its group leader. args[1] is its old tid. */
SEC("raw_tp/sched_process_exec")
int on_exec(struct bpf_raw_tracepoint_args *ctx)
{
	const struct perf_bpf__target *target = config();
	const __u32 old_tid = ctx->args[1];

	return target ? replace_key(target->ns_ino ? perf_bpf__tid(target) : old_tid) : 0;
}

/* After exit, the tid may be reused by another task. */
SEC("raw_tp/sched_process_exit")
int on_exit(void *ctx)
{
	const struct perf_bpf__target *target = config();

	return target ? replace_key(perf_bpf__tid(target)) : 0;
}

char LICENSE[] SEC("license") = "GPL";
