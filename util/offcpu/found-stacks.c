// SPDX-License-Identifier: GPL-2.0-only
#include "util/offcpu/found-stacks.h"

#include <sys/uio.h>

#include "util/base/buf.h"
#include "util/offcpu/user-regs.h"

struct found_stack {
	u64 size;
	u8 data[];
};

/* Returns how much there was before the first page that is not mapped. */
static size_t read_memory(pid_t tid, u64 address, void *to, size_t size)
{
	const ssize_t got = process_vm_readv(tid, &(struct iovec){ to, size }, 1,
					     &(struct iovec){ (void *)address, size }, 1, 0);

	return got > 0 ? got : 0;
}

static void copy_stack(const struct block *block, size_t size, struct buf *out)
{
	char *room = buf__reserve(out, size);

	if (room)
		buf__commit(out, read_memory(block->tid, block->regs[BLOCK_SP], room, size));
}

static void follow_frame_pointers(const struct block *block, u32 frames, struct buf *out)
{
	struct {
		u64 next, return_address;
	} frame = { .next = block__reg(block, USER_REG_FP) };

	buf__add_u64(out, block__reg(block, USER_REG_IP));
	/* Code without frame pointers may leave any address there, such as that of a device. */
	for (u64 least = block->regs[BLOCK_SP];
	     --frames && frame.next >= least && !block__is_32_bit(block);) {
		least = frame.next + sizeof(frame);
		if (read_memory(block->tid, frame.next, &frame, sizeof(frame)) < sizeof(frame))
			break;
		buf__add_u64(out, strip_signature(frame.return_address));
	}
}

int found_stacks__add(struct hash_map *stacks, const struct block *block,
		      const struct sampling *sampling)
{
	struct found_stack *found = NULL;
	struct buf stack = {};
	bool added = false;

	if (!block__has_user_part(block))
		return 0;
	if (sampling__stack_size(sampling))
		copy_stack(block, sampling__stack_size(sampling), &stack);
	else
		follow_frame_pointers(block, sampling->max_stack ?: PERF_MAX_STACK_DEPTH, &stack);
	if (!stack.failed)
		found = hash_map__findnew(stacks, &block->tid, sizeof(block->tid),
					  sizeof(*found) + stack.len, &added);
	if (found && added) {
		found->size = stack.len;
		memcpy(found->data, buf__text(&stack), stack.len);
	}
	buf__exit(&stack);
	return found ? 0 : -ENOMEM;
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
