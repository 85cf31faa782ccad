// SPDX-License-Identifier: GPL-2.0-only
/* The BPF programs of off-cpu.h. They run with a run queue's lock held, and allocate nothing. */
#include <perf-bpf.h>

#include "util/offcpu/block.h"
#include "util/scope/task-keys.h"

#define RELOCATED __attribute__((preserve_access_index))

#define TASK_DEAD    0x80
#define TASK_WAKING  0x200
#define TASK_NEW     0x800
#define PF_KTHREAD   0x200000
#define PID_NS_DEPTH 32
/* THREAD_SIZE, unless a kernel is built with KASAN or 64K pages. */
#define KERNEL_STACK_SIZE 16384

struct ns_common {
	unsigned int inum;
} RELOCATED;

struct pid_namespace {
	struct ns_common ns;
} RELOCATED;

struct upid {
	int nr;
	struct pid_namespace *ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
} RELOCATED;

struct kernfs_node {
	__u64 id;
} RELOCATED;

struct cgroup {
	struct kernfs_node *kn;
} RELOCATED;

struct css_set {
	struct cgroup *dfl_cgrp;
} RELOCATED;

struct sched_entity {
	unsigned char sched_delayed;
	__u64 sum_exec_runtime;
} RELOCATED;

struct task_struct {
	unsigned int __state, flags;
	void *stack;
	int on_rq, wake_cpu, pid, tgid;
	struct sched_entity se;
	struct mm_struct *mm;
	struct task_struct *group_leader;
	struct pid *thread_pid;
	struct css_set *cgroups;
} RELOCATED;

struct task_struct___before_5_14 {
	long state;
} RELOCATED;

struct pt_regs___kernel {
	int unused;
};

enum bpf_func_id___kernel {
	BPF_FUNC_task_pt_regs___kernel
};

struct bpf_iter_meta {
	struct seq_file *seq;
} RELOCATED;

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
} RELOCATED;

PERF_BPF_DECLARE_TARGET();

const volatile struct off_cpu_settings settings = {};

/* off-cpu-load.c sets the sizes that these map definitions leave out. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(key_size, sizeof(struct task_struct *));
} threads SEC(".maps");
PERF_BPF_HIDE(threads);

enum {
	SPARE_BLANK,
	SPARE_SCRATCH,
	NR_SPARES
};

/* A struct block is too large for the BPF stack, so the spare ones are in a map. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, NR_SPARES);
	__uint(key_size, sizeof(__u32));
} spares SEC(".maps");
PERF_BPF_HIDE(spares);

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
} blocks SEC(".maps");

#define ARRAY(name, entries, value_type)          \
	struct {                                  \
		__uint(type, BPF_MAP_TYPE_ARRAY); \
		__uint(max_entries, entries);     \
		__type(key, __u32);               \
		__type(value, value_type);        \
	} name SEC(".maps")

ARRAY(window, 1, struct off_cpu_window);
PERF_BPF_HIDE(window);
ARRAY(losses, 1, struct off_cpu_losses);
PERF_BPF_HIDE(losses);

struct total_key {
	enum off_cpu_state state;
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_HASH);
	__uint(max_entries, 16);
	__type(key, struct total_key);
	__type(value, struct off_cpu_total);
} offcpu_totals SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 64);
	__type(key, __u32);
	__type(value, __u64);
} offcpu_ns SEC(".maps");
PERF_BPF_HIST_LOG2(offcpu_ns);

static __always_inline void *element(void *array, __u32 index)
{
	return bpf_map_lookup_elem(array, &index);
}

#define count_loss(kind)                                            \
	do {                                                        \
		struct off_cpu_losses *lost_ = element(&losses, 0); \
		if (lost_)                                          \
			__sync_fetch_and_add(&lost_->kind, 1);      \
	} while (0)

/* min() in assembly, so that the compiler cannot test one register and then use another. */
static __always_inline __u64 at_most(__u64 value, __u64 limit)
{
	asm volatile("if %0 <= %1 goto +1; %0 = %1" : "+r"(value) : "r"(limit));
	return value;
}

static __always_inline __u32 state_of(struct task_struct *task)
{
	if (bpf_core_field_exists(task->__state))
		return task->__state;
	return ((struct task_struct___before_5_14 *)task)->state;
}

/* Returns the number of @pid in the PID namespace with the inode @ns_ino, or 0 if it has none. */
static __noinline __u32 number_in(struct pid *pid, __u32 ns_ino)
{
	const __u32 level = BPF_CORE_READ(pid, level);
	struct upid *numbers =
		(void *)pid + __builtin_preserve_field_info(pid->numbers, BPF_FIELD_BYTE_OFFSET);

	for (__u32 i = 0; i <= level && i <= PID_NS_DEPTH; i++) {
		struct upid upid;

		bpf_probe_read_kernel(&upid, sizeof(upid), numbers + i);
		if (BPF_CORE_READ((struct pid_namespace *)(long)upid.ns, ns.inum) == ns_ino)
			return upid.nr;
	}
	return 0;
}

/*
 * Sets @pid and @tid. Returns false for the idle task, a skipped kernel thread, or a task outside
 * our PID namespace.
 */
static __always_inline bool identify(struct task_struct *task, __u32 *pid, __u32 *tid)
{
	const struct perf_bpf__target *target = element(&perf_bpf_target, 0);

	if (!target || (settings.skips_kernel_threads && task->flags & PF_KTHREAD))
		return false;
	*pid = target->ns_ino ? number_in(task->group_leader->thread_pid, target->ns_ino) :
				task->tgid;
	*tid = target->ns_ino ? number_in(task->thread_pid, target->ns_ino) : task->pid;
	return *tid;
}

static __always_inline void read_regs(struct block *block, struct task_struct *task)
{
	void *regs;

	block->has_regs = settings.user_room && task->mm && !(task->flags & PF_KTHREAD);
	if (!block->has_regs)
		return;
	if (bpf_core_enum_value_exists(enum bpf_func_id___kernel, BPF_FUNC_task_pt_regs___kernel))
		regs = (void *)bpf_task_pt_regs(task);
	else
		regs = BPF_CORE_READ(task, stack) + KERNEL_STACK_SIZE -
		       bpf_core_type_size(struct pt_regs___kernel);
	bpf_probe_read_kernel(block->regs, sizeof(block->regs), regs);
}

/* A read that reaches an unmapped page fails entirely, so each page is probed first. */
static __always_inline __u64 copy_stack(void *to, __u64 sp)
{
	__u64 size = BLOCK_PAGE_SIZE - sp % BLOCK_PAGE_SIZE;
	char byte;

	for (int page = 0; page < BLOCK_STACK_MAX / BLOCK_PAGE_SIZE; page++) {
		if (size >= settings.user_room || bpf_probe_read_user(&byte, 1, (void *)sp + size))
			break;
		size += BLOCK_PAGE_SIZE;
	}
	size = at_most(size, settings.user_room);
	return bpf_probe_read_user(to, size, (void *)sp) ? 0 : size;
}

static __always_inline __u64 size_or_zero(long result)
{
	return result > 0 ? result : 0;
}

static __always_inline void read_stacks(struct block *block, void *ctx)
{
	void *user;

	if (!settings.kernel_room)
		return;
	block->kernel_size =
		size_or_zero(bpf_get_stack(ctx, block->stacks, settings.kernel_room, 0));
	user = (void *)block->stacks + at_most(block->kernel_size, settings.kernel_room);
	if (!block->has_regs)
		block->user_size = 0;
	else if (settings.copies_stack)
		block->user_size = copy_stack(user, block->regs[BLOCK_SP]);
	else
		block->user_size = size_or_zero(
			bpf_get_stack(ctx, user, settings.user_room, BPF_F_USER_STACK));
}

static __always_inline void add_to_total(enum off_cpu_state state, __u64 duration)
{
	const struct total_key key = { state };
	struct off_cpu_total *total = bpf_map_lookup_elem(&offcpu_totals, &key);

	if (!total) {
		bpf_map_update_elem(&offcpu_totals, &key, &(struct off_cpu_total){}, BPF_NOEXIST);
		total = bpf_map_lookup_elem(&offcpu_totals, &key);
	}
	if (total) {
		total->ns += duration;
		total->times++;
	}
}

static __always_inline void send(struct block *block)
{
	const __u64 size = at_most((__u64)block->kernel_size + block->user_size,
				   settings.kernel_room + settings.user_room);
	/*
	 * The reader may be a target itself, and would never sleep if each of its blocks woke it.
	 */
	const __u64 flags = bpf_ringbuf_query(&blocks, BPF_RB_AVAIL_DATA) < settings.wakeup_size ?
				    BPF_RB_NO_WAKEUP :
				    BPF_RB_FORCE_WAKEUP;
	__u64 *count = element(&offcpu_ns, perf_bpf_log2(block->duration));

	if (count)
		++*count;
	if (bpf_ringbuf_output(&blocks, block, sizeof(*block) + size, flags))
		count_loss(unsent);
}

/* Accounts for the part of the current phase that lies within the run, and starts phase @next. */
static __noinline int enter_phase(struct block *block, enum thread_phase next, __u64 now)
{
	const struct off_cpu_window *run = element(&window, 0);
	const enum thread_phase phase = block->phase;
	__u64 start = block->phase_start;

	block->phase = next;
	block->phase_start = now;
	if (!run || !run->start)
		return 0;
	start = start > run->start ? start : run->start;
	if (start >= now || phase == THREAD_RUNNING)
		return 0;
	if (phase == THREAD_RUNNABLE) {
		add_to_total(waiting_for_cpu, now - start);
		return 0;
	}
	if (block->found && block->refuted)
		return 0;
	block->end = now;
	block->duration = now - start;
	add_to_total(block->duration < settings.least ? blocked_briefly : blocked, block->duration);
	if (block->duration >= settings.least)
		send(block);
	return 0;
}

static __always_inline bool has_ended(void)
{
	const struct off_cpu_window *run = element(&window, 0);

	return !run || run->end;
}

static __always_inline struct block *find_or_add(struct task_struct *task)
{
	const __u64 key = (__u64)task;
	struct block *block = bpf_map_lookup_elem(&threads, &key);

	if (block || !(block = element(&spares, SPARE_BLANK)))
		return block;
	bpf_map_update_elem(&threads, &key, block, BPF_NOEXIST);
	return bpf_map_lookup_elem(&threads, &key);
}

static __always_inline bool is_chosen(int origin)
{
	return !settings.original_only || origin == SCOPE_ORIGINAL;
}

/*
 * A kernel may skip both the wakeup and the switch to a thread, so that a thread that we take to be
 * blocked leaves the CPU. Its block then ended before the CPU time that it has used since.
 */
static __always_inline void catch_up(struct block *block, struct task_struct *task, __u64 now)
{
	if (block->phase != THREAD_RUNNING)
		enter_phase(block, THREAD_RUNNING,
			    now - (task->se.sum_exec_runtime - block->cpu_time));
}

/* A task may be preempted after it has set its state, and is then still on its run queue. */
static __always_inline void leave_cpu(void *ctx, struct task_struct *task, bool preempted)
{
	const __u32 state = preempted ? 0 : state_of(task);
	struct block *block;
	__u32 pid, tid;
	__u64 now;
	int found;

	if (state & TASK_DEAD) {
		/* Some verifiers forget the type of a pointer whose address a helper has had. */
		const __u64 key = (__u64)task;

		block = bpf_map_lookup_elem(&threads, &key);
		if (block) {
			catch_up(block, task, bpf_ktime_get_ns());
			bpf_map_delete_elem(&threads, &key);
		}
		return;
	}
	found = task->pid ? perf_bpf__find_task(&perf_bpf_target, &perf_bpf_tasks) : 0;
	if (!found || !is_chosen(found - 1) || !identify(task, &pid, &tid))
		return;
	block = find_or_add(task);
	if (!block) {
		if (state)
			count_loss(unfollowed);
		return;
	}
	now = bpf_ktime_get_ns();
	catch_up(block, task, now);
	block->phase_start = now;
	block->cpu_time = task->se.sum_exec_runtime;
	block->found = false;
	if (state) {
		block->pid = pid;
		block->tid = tid;
		block->cpu = bpf_get_smp_processor_id();
		read_regs(block, task);
		read_stacks(block, ctx);
	}
	block->phase = state ? THREAD_BLOCKED : THREAD_RUNNABLE;
}

/* Here the current task is still @prev, so its user memory can be read. */
SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool preempt, struct task_struct *prev, struct task_struct *next)
{
	struct block *block;

	if (has_ended())
		return 0;
	leave_cpu(ctx, prev, preempt);
	block = bpf_map_lookup_elem(&threads, &next);
	if (block)
		enter_phase(block, THREAD_RUNNING, bpf_ktime_get_ns());
	return 0;
}

/* Unlike sched_waking, sched_wakeup cannot fire while the task is being switched out. */
SEC("tp_btf/sched_wakeup")
int BPF_PROG(on_wakeup, struct task_struct *task)
{
	struct block *block = bpf_map_lookup_elem(&threads, &task);

	if (block && block->phase == THREAD_BLOCKED && !has_ended())
		enter_phase(block, THREAD_RUNNABLE, bpf_ktime_get_ns());
	return 0;
}

/*
 * Since Linux 6.12, a sleeping task that has had more than its share of CPU time stays on its run
 * queue for a while (sched_delayed). on_rq is read as a bitfield because its size varies.
 */
static __always_inline bool is_blocked(struct task_struct *task)
{
	const __u32 state = state_of(task);

	return state && !(state & (TASK_DEAD | TASK_WAKING | TASK_NEW)) &&
	       (!BPF_CORE_READ_BITFIELD_PROBED(task, on_rq) ||
		(bpf_core_field_exists(task->se.sched_delayed) && task->se.sched_delayed));
}

static __always_inline const __u8 *find_key(__u64 key)
{
	return bpf_map_lookup_elem(&perf_bpf_tasks, &key);
}

/* Like perf_bpf__find_task(), but for a @task that is not the current one. */
static __always_inline bool is_in_scope(struct task_struct *task, __u32 tid)
{
	const struct perf_bpf__target *target = element(&perf_bpf_target, 0);
	const __u8 *origin;

	if (!target)
		return false;
	if (target->mode == PERF_BPF__CGROUPS &&
	    !find_key(SCOPE_KEY_CGROUP | task->cgroups->dfl_cgrp->kn->id))
		return false;
	if (target->mode != PERF_BPF__TASKS)
		return find_key(SCOPE_KEY_CPU | (__u32)task->wake_cpu);
	origin = find_key((__u64)task) ?: find_key(tid);
	return origin && is_chosen(*origin);
}

/*
 * Adds each thread that is already blocked to the map, and writes its struct block to user space.
 */
SEC("iter/task")
int find_blocked(struct bpf_iter__task *ctx)
{
	struct block *block = element(&spares, SPARE_SCRATCH);
	struct task_struct *task = ctx->task, *key = task;

	if (!task || !block || !is_blocked(task) || !identify(task, &block->pid, &block->tid) ||
	    !is_in_scope(task, block->tid))
		return 0;
	block->phase = THREAD_BLOCKED;
	block->found = true;
	block->cpu_time = task->se.sum_exec_runtime;
	block->cpu = task->wake_cpu;
	read_regs(block, task);
	if (settings.kernel_room)
		block->kernel_size = size_or_zero(
			bpf_get_task_stack(task, block->stacks, settings.kernel_room, 0));
	/*
	 * Write first, because the kernel reruns the program for a task whose output did not fit.
	 */
	if (bpf_seq_write(ctx->meta->seq, block, sizeof(*block)))
		return 0;
	bpf_map_update_elem(&threads, &key, block, BPF_NOEXIST);
	block = bpf_map_lookup_elem(&threads, &key);
	if (!block)
		count_loss(unfollowed);
	else if (!is_blocked(task))
		block->refuted = true;
	return 0;
}

/* After the run, user space runs this for each key of the threads map, to end its last phase. */
SEC("raw_tp")
int end_phase(struct bpf_raw_tracepoint_args *ctx)
{
	const __u64 key = ctx->args[0];
	const struct off_cpu_window *run = element(&window, 0);
	struct block *block = bpf_map_lookup_elem(&threads, &key);

	if (block && run)
		enter_phase(block, THREAD_RUNNING, run->end);
	return 0;
}

char LICENSE[] SEC("license") = "GPL";
