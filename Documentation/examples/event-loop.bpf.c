// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measures how busy each process's event loops are. A loop counts as waiting while it is in the
 * poll wrapper of GLib or D-Bus, and as running the rest of the time.
 */
#include <perf-bpf.h>

struct process {
	u32 pid;
	char comm[16];
};

struct use {
	u64 busy_percent, running_us, waiting_us, waits;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4096);
	__type(key, struct process);
	__type(value, struct use);
} loops SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 64);
	__type(key, u32);
	__type(value, u64);
} turn_us SEC(".maps");
PERF_BPF_HIST_LOG2(turn_us);

struct thread {
	u64 since, depth;
};

struct {
	__uint(type, BPF_MAP_TYPE_LRU_HASH);
	__uint(max_entries, 16384);
	__type(key, u64);
	__type(value, struct thread);
} threads SEC(".maps");
PERF_BPF_HIDE(threads);

static __always_inline void account(u64 id, u64 running_us, u64 waiting_us, u64 waits)
{
	struct process process = { .pid = id >> 32 };
	struct use none = {}, *use;

	bpf_get_current_comm(process.comm, sizeof(process.comm));
	bpf_map_update_elem(&loops, &process, &none, BPF_NOEXIST);
	use = bpf_map_lookup_elem(&loops, &process);
	if (!use)
		return;
	__sync_fetch_and_add(&use->running_us, running_us);
	__sync_fetch_and_add(&use->waiting_us, waiting_us);
	__sync_fetch_and_add(&use->waits, waits);
	use->busy_percent = 100 * use->running_us / (use->running_us + use->waiting_us);
}

/* Probed calls may nest, as when g_poll() calls poll(). Only the outermost one is a wait. */
static __always_inline int begin_wait(void)
{
	u64 id = bpf_get_current_pid_tgid(), now = bpf_ktime_get_ns() / 1000, *turns;
	struct thread first = { now, 1 }, *thread = bpf_map_lookup_elem(&threads, &id);
	u32 slot;

	if (!thread) {
		bpf_map_update_elem(&threads, &id, &first, BPF_ANY);
	} else if (!thread->depth++) {
		account(id, now - thread->since, 0, 0);
		slot = perf_bpf_log2(now - thread->since);
		turns = bpf_map_lookup_elem(&turn_us, &slot);
		if (turns)
			__sync_fetch_and_add(turns, 1);
		thread->since = now;
	}
	return 1;
}

static __always_inline int end_wait(void)
{
	u64 id = bpf_get_current_pid_tgid(), now = bpf_ktime_get_ns() / 1000;
	struct thread *thread = bpf_map_lookup_elem(&threads, &id);

	if (thread && thread->depth && !--thread->depth) {
		account(id, 0, now - thread->since, 1);
		thread->since = now;
	}
	return 1;
}

SEC("uprobe/libglib-2.0.so.0:g_poll")
int glib_in(void *ctx)
{
	return begin_wait();
}

SEC("uretprobe/libglib-2.0.so.0:g_poll")
int glib_out(void *ctx)
{
	return end_wait();
}

SEC("uprobe/libdbus-1.so.3:_dbus_poll")
int dbus_in(void *ctx)
{
	return begin_wait();
}

SEC("uretprobe/libdbus-1.so.3:_dbus_poll")
int dbus_out(void *ctx)
{
	return end_wait();
}

char LICENSE[] SEC("license") = "GPL";
