// SPDX-License-Identifier: GPL-2.0-only
/* Adds up the memory that has been allocated and not freed, by the stack that allocated it. */
#include <perf-bpf.h>

struct {
	__uint(type, BPF_MAP_TYPE_STACK_TRACE);
	__uint(max_entries, 16384);
	__uint(key_size, sizeof(u32));
	__uint(value_size, 64 * sizeof(u64));
} stacks SEC(".maps");

struct leak_origin {
	u32 pid;
	int user_stack;
};

struct leak_total {
	u64 bytes, blocks;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__type(key, struct leak_origin);
	__type(value, struct leak_total);
} not_freed SEC(".maps");

struct leak_address {
	u64 pid, pointer;
};

struct leak_block {
	u64 bytes;
	struct leak_origin origin;
};

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1 << 20);
	__uint(map_flags, BPF_F_NO_PREALLOC);
	__type(key, struct leak_address);
	__type(value, struct leak_block);
} blocks SEC(".maps");
PERF_BPF_HIDE(blocks);

/* The size that each thread has asked for, kept for the return probe. */
struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16384);
	__type(key, u64);
	__type(value, u64);
} requests SEC(".maps");
PERF_BPF_HIDE(requests);

/* Blocks that are missing from not_freed, because a map was full. */
u64 untracked;

static __always_inline void forget(u64 pointer)
{
	struct leak_address address = { bpf_get_current_pid_tgid() >> 32, pointer };
	struct leak_block *block = bpf_map_lookup_elem(&blocks, &address);
	struct leak_total *total;

	if (!block)
		return;
	total = bpf_map_lookup_elem(&not_freed, &block->origin);
	if (total) {
		__sync_fetch_and_add(&total->bytes, -block->bytes);
		__sync_fetch_and_add(&total->blocks, -1);
	}
	bpf_map_delete_elem(&blocks, &address);
}

static __always_inline int enter(u64 bytes)
{
	u64 thread = bpf_get_current_pid_tgid();

	bpf_map_update_elem(&requests, &thread, &bytes, BPF_ANY);
	return 0;
}

static __always_inline int leave(struct pt_regs *ctx)
{
	u64 thread = bpf_get_current_pid_tgid(), *bytes = bpf_map_lookup_elem(&requests, &thread);
	struct leak_address address = { thread >> 32, PT_REGS_RC(ctx) };
	struct leak_block block = { .origin.pid = thread >> 32 };
	struct leak_total none = {}, *total;

	if (!bytes)
		return 0;
	block.bytes = *bytes;
	bpf_map_delete_elem(&requests, &thread);
	if (!address.pointer)
		return 0;

	block.origin.user_stack = bpf_get_stackid(ctx, &stacks, BPF_F_USER_STACK);
	bpf_map_update_elem(&not_freed, &block.origin, &none, BPF_NOEXIST);
	total = bpf_map_lookup_elem(&not_freed, &block.origin);
	if (!total || bpf_map_update_elem(&blocks, &address, &block, BPF_ANY)) {
		__sync_fetch_and_add(&untracked, 1);
		return 0;
	}
	__sync_fetch_and_add(&total->bytes, block.bytes);
	__sync_fetch_and_add(&total->blocks, 1);
	return 0;
}

SEC("uprobe/libc.so.6:malloc")
int BPF_KPROBE(malloc_in, u64 bytes)
{
	return enter(bytes);
}

SEC("uprobe/libc.so.6:calloc")
int BPF_KPROBE(calloc_in, u64 count, u64 bytes)
{
	return enter(count * bytes);
}

/* Forgets the old block now, since another thread may get its address before realloc() returns. */
SEC("uprobe/libc.so.6:realloc")
int BPF_KPROBE(realloc_in, u64 pointer, u64 bytes)
{
	forget(pointer);
	return enter(bytes);
}

SEC("uprobe/libc.so.6:free")
int BPF_KPROBE(free_in, u64 pointer)
{
	forget(pointer);
	return 0;
}

SEC("uretprobe/libc.so.6:malloc")
int malloc_out(struct pt_regs *ctx)
{
	return leave(ctx);
}

SEC("uretprobe/libc.so.6:calloc")
int calloc_out(struct pt_regs *ctx)
{
	return leave(ctx);
}

SEC("uretprobe/libc.so.6:realloc")
int realloc_out(struct pt_regs *ctx)
{
	return leave(ctx);
}

char LICENSE[] SEC("license") = "GPL";
