// SPDX-License-Identifier: GPL-2.0-only
#include "util/unwind/registers.h"

#include <string.h>
#include <sys/utsname.h>

static const struct unwind_arch archs[] = {
	{ .name = "x86_64",
	  .sp = 7,
	  .fp = 6,
	  .pc = 16,
	  .code_mask = UINT64_MAX,
	  .perf_regs = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 } },
	{ .name = "aarch64",
	  .sp = 31,
	  .fp = 29,
	  .link = 30,
	  .pc = 32,
	  .code_mask = (1ULL << 48) - 1,
	  .perf_regs = { 0,  1,	 2,  3,	 4,  5,	 6,  7,	 8,  9,	 10, 11, 12, 13, 14, 15, 16,
			 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32 } },
};

const struct unwind_arch *unwind_arch__find(const char *name)
{
	struct utsname here;

	if (!*name && !uname(&here))
		name = here.machine;
	for (size_t i = 0; i < ARRAY_SIZE(archs); i++) {
		if (strcmp(name, archs[i].name) == 0)
			return &archs[i];
	}
	return NULL;
}

const void *unwind_arch__place(const struct unwind_arch *arch, const struct sample *sample, int reg)
{
	const u64 mask = sample->event->attr.sample_regs_user, bit = 1ULL << arch->perf_regs[reg];

	if (!sample->regs || !(mask & bit))
		return NULL;
	return (const char *)sample->regs + sizeof(u64) * __builtin_popcountll(mask & (bit - 1));
}

u64 unwind_arch__register(const struct unwind_arch *arch, const struct sample *sample, int reg)
{
	const void *place = unwind_arch__place(arch, sample, reg);
	u64 value = 0;

	if (place)
		memcpy(&value, place, sizeof(value));
	return value;
}

void unwind_arch__load(const struct unwind_arch *arch, const struct sample *sample,
		       struct cfi_state *state)
{
	const u64 mask = sample->event->attr.sample_regs_user;
	const char *next = sample->regs;
	u64 by_bit[64];

	for (u64 left = mask; left; left &= left - 1, next += sizeof(u64))
		memcpy(&by_bit[__builtin_ctzll(left)], next, sizeof(u64));
	*state = (struct cfi_state){ .stack = sample->stack, .stack_size = sample->stack_size };
	for (int reg = 0; reg <= arch->pc; reg++) {
		if (mask >> arch->perf_regs[reg] & 1) {
			state->regs[reg] = by_bit[arch->perf_regs[reg]];
			state->known |= 1ULL << reg;
		}
	}
	state->stack_start = state->regs[arch->sp];
}
