// SPDX-License-Identifier: GPL-2.0-only
#include "util/fetch/abi.h"

#include <asm/ptrace.h>
#include <string.h>

#if defined(__x86_64__)
#define REG(name, member)                              \
	{                                              \
		name, offsetof(struct pt_regs, member) \
	}

static const struct abi_register registers[] = {
	REG("ax", rax),	 REG("dx", rdx),  REG("cx", rcx),	REG("bx", rbx),	 REG("si", rsi),
	REG("di", rdi),	 REG("bp", rbp),  REG("sp", rsp),	REG("r8", r8),	 REG("r9", r9),
	REG("r10", r10), REG("r11", r11), REG("r12", r12),	REG("r13", r13), REG("r14", r14),
	REG("r15", r15), REG("ip", rip),  REG("flags", eflags),
};

const struct abi host_abi = {
	.registers = registers,
	.nr_registers = sizeof(registers) / sizeof(*registers),
	.ip = 16,
	.sp = 7,
	.args = { 5, 4, 1, 2, 8, 9 },
	.nr_args = 6,
	.nr_float_args = 8,
	.stack_args = 8,
	.big_structs_in_memory = true,
	.syscall_args = { 5, 4, 1, 10, 8, 9 },
	.syscall_prefix = "__x64_",
	.kprobe_ip_skew = 1,
	.landing_pad = 4,
};
#elif defined(__aarch64__)
#define X(n)                    \
	{                       \
		"x" #n, 8 * (n) \
	}

static const struct abi_register registers[] = {
	X(0),
	X(1),
	X(2),
	X(3),
	X(4),
	X(5),
	X(6),
	X(7),
	X(8),
	X(9),
	X(10),
	X(11),
	X(12),
	X(13),
	X(14),
	X(15),
	X(16),
	X(17),
	X(18),
	X(19),
	X(20),
	X(21),
	X(22),
	X(23),
	X(24),
	X(25),
	X(26),
	X(27),
	X(28),
	X(29),
	X(30),
	{ "sp", offsetof(struct user_pt_regs, sp) },
	{ "pc", offsetof(struct user_pt_regs, pc) },
};

const struct abi host_abi = {
	.registers = registers,
	.nr_registers = sizeof(registers) / sizeof(*registers),
	.ip = 32,
	.sp = 31,
	.args = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.nr_args = 8,
	.nr_float_args = 8,
	.syscall_args = { 0, 1, 2, 3, 4, 5 },
	.syscall_prefix = "__arm64_",
};
#endif

/* Also accepts an "r" prefix, because debuggers write x86's "di" as "rdi". */
int abi__find_register(const char *name)
{
	for (int i = 0; i < host_abi.nr_registers; i++) {
		const char *own = registers[i].name;

		if (strcmp(name, own) == 0 || (*name == 'r' && strcmp(name + 1, own) == 0))
			return i;
	}
	return -1;
}
