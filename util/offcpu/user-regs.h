/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the user registers in a struct block, which are laid out as in the kernel's pt_regs. */
#ifndef UTIL_OFFCPU_USER_REGS_H
#define UTIL_OFFCPU_USER_REGS_H

#include <asm/perf_regs.h>
#include <asm/ptrace.h>
#include <linux/perf_event.h>

#include "util/offcpu/block.h"

#ifdef __aarch64__

#define USER_REG_IP PERF_REG_ARM64_PC
#define USER_REG_FP PERF_REG_ARM64_X29

/* Returns the register @reg, which is a PERF_REG_ARM64_* number. */
static inline u64 block__reg(const struct block *block, int reg)
{
	return block->regs[reg];
}

static inline bool block__is_32_bit(const struct block *block)
{
	return ((const struct user_pt_regs *)block->regs)->pstate & PSR_MODE32_BIT;
}

/* Strips the pointer authentication code from @address. XPACLRI is a NOP on older CPUs. */
static inline u64 strip_signature(u64 address)
{
	register u64 lr __asm__("x30") = address;

	__asm__("hint #7" : "+r"(lr));
	return lr;
}

#else

#define USER_REG_IP PERF_REG_X86_IP
#define USER_REG_FP PERF_REG_X86_BP
#define USER32_CS   0x23

#define REG_AT(name, member) [PERF_REG_X86_##name] = offsetof(struct pt_regs, member) / sizeof(u64)

/* Returns the register @reg, which is a PERF_REG_X86_* number. */
static inline u64 block__reg(const struct block *block, int reg)
{
	static const u8 places[PERF_REG_X86_64_MAX] = {
		REG_AT(AX, rax),  REG_AT(BX, rbx),	 REG_AT(CX, rcx),  REG_AT(DX, rdx),
		REG_AT(SI, rsi),  REG_AT(DI, rdi),	 REG_AT(BP, rbp),  REG_AT(SP, rsp),
		REG_AT(IP, rip),  REG_AT(FLAGS, eflags), REG_AT(CS, cs),   REG_AT(SS, ss),
		REG_AT(R8, r8),	  REG_AT(R9, r9),	 REG_AT(R10, r10), REG_AT(R11, r11),
		REG_AT(R12, r12), REG_AT(R13, r13),	 REG_AT(R14, r14), REG_AT(R15, r15),
	};

	return block->regs[places[reg]];
}

static inline bool block__is_32_bit(const struct block *block)
{
	return (u16)block__reg(block, PERF_REG_X86_CS) == USER32_CS;
}

static inline u64 strip_signature(u64 address)
{
	return address;
}

#endif

/* io_uring's kernel workers share a process's memory, but have never run in user space. */
static inline bool block__has_user_part(const struct block *block)
{
	return block->has_regs && block__reg(block, USER_REG_IP);
}

#endif
