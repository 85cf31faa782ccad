// SPDX-License-Identifier: GPL-2.0-only
#include "util/offcpu/found-stacks.h"

#include <sys/uio.h>

#include "util/base/buf.h"
#include "util/offcpu/user-regs.h"
#include "util/sys/procfs.h"

struct found_stack {
	u64 size;
	u8 data[];
};

struct map_range {
	u64 start, end;
};

/* Caches the mappings of one process, since its threads are usually listed together. */
struct known_maps {
	u32 pid;
	VEC(struct map_range) all;
};

static int add_range(const struct proc_map *map, void *arg)
{
	struct known_maps *maps = arg;

	return vec__append(&maps->all, ((struct map_range){ map->start, map->end }));
}

/*
 * Unlike a BPF program's reads, ours fault pages in. They must therefore stay within the stack's
 * own mapping: the next mapping may belong to a device, or block on a userfaultfd.
 */
static u64 find_stack_end(struct known_maps *maps, const struct block *block)
{
	const u64 sp = block->regs[BLOCK_SP];

	if (maps->pid != block->pid) {
		maps->pid = block->pid;
		maps->all.nr = 0;
		procfs__for_each_map(block->tid, add_range, maps);
	}
	vec__for_each(range, &maps->all) {
		if (sp >= range->start && sp < range->end)
			return range->end;
	}
	return sp;
}

/* Returns the number of bytes that could be read. */
static size_t read_memory(pid_t tid, u64 address, void *to, size_t size)
{
	const ssize_t got = process_vm_readv(tid, &(struct iovec){ to, size }, 1,
					     &(struct iovec){ (void *)address, size }, 1, 0);

	return got > 0 ? got : 0;
}

static void copy_stack(const struct block *block, u64 end, u64 most, struct buf *out)
{
	const u64 sp = block->regs[BLOCK_SP], size = min(end - sp, most);
	char *room = buf__reserve(out, size);

	if (room)
		buf__commit(out, read_memory(block->tid, sp, room, size));
}

static void follow_frame_pointers(const struct block *block, u64 end, u32 frames, struct buf *out)
{
	struct {
		u64 next, return_address;
	} frame = { .next = block__is_32_bit(block) ? 0 : block__reg(block, USER_REG_FP) };

	buf__add_u64(out, block__reg(block, USER_REG_IP));
	for (u64 least = block->regs[BLOCK_SP]; --frames && frame.next >= least &&
						frame.next < end &&
						end - frame.next >= sizeof(frame);) {
		least = frame.next + sizeof(frame);
		if (read_memory(block->tid, frame.next, &frame, sizeof(frame)) < sizeof(frame))
			break;
		buf__add_u64(out, strip_signature(frame.return_address));
	}
}

static int keep_stack(struct hash_map *stacks, u32 tid, const struct buf *stack)
{
	struct found_stack *found = NULL;
	bool added = false;

	if (!stack->failed)
		found = hash_map__findnew(stacks, &tid, sizeof(tid), sizeof(*found) + stack->len,
					  &added);
	if (found && added) {
		found->size = stack->len;
		memcpy(found->data, buf__text(stack), stack->len);
	}
	return found ? 0 : -ENOMEM;
}

int found_stacks__add(struct hash_map *stacks, const struct block *blocks, size_t nr,
		      const struct sampling *sampling)
{
	const u32 copy_size = sampling__stack_size(sampling);
	struct known_maps maps = {};
	struct buf stack = {};
	int ret = 0;

	for (const struct block *block = blocks; !ret && nr--; block++) {
		if (!block__has_user_part(block))
			continue;
		buf__truncate(&stack, 0);
		if (copy_size)
			copy_stack(block, find_stack_end(&maps, block), copy_size, &stack);
		else
			follow_frame_pointers(block, find_stack_end(&maps, block),
					      sampling->max_stack ?: PERF_MAX_STACK_DEPTH, &stack);
		ret = keep_stack(stacks, block->tid, &stack);
	}
	buf__exit(&stack);
	vec__exit(&maps.all);
	return ret;
}

struct user_stack found_stacks__get(const struct hash_map *stacks, const struct block *block)
{
	const struct found_stack *found =
		block->found ? hash_map__find(stacks, &block->tid, sizeof(block->tid)) : NULL;

	if (found)
		return (struct user_stack){ found->data, found->size };
	return (struct user_stack){ (const u8 *)block->stacks + block->kernel_size,
				    block->user_size };
}
