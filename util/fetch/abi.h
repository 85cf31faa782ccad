/* SPDX-License-Identifier: GPL-2.0-only */
/* The host architecture's registers and calling convention, as probes see them. */
#ifndef UTIL_FETCH_ABI_H
#define UTIL_FETCH_ABI_H

#include "util/base/types.h"

#define ABI_SYSCALL_ARGS 6

struct abi_register {
	const char *name; /* the name in tracefs fetch arguments */
	u16 offset;	  /* offset in struct pt_regs */
};

/* All registers are given as DWARF register numbers, which also index @registers. */
struct abi {
	const struct abi_register *registers;
	u8 nr_registers;
	u8 ip, sp, result;
	u8 args[8], nr_args;
	u8 nr_float_args;
	u8 stack_args; /* offset of the first stack argument from the stack pointer on entry */
	/*
	 * Structs of over 16 bytes are passed on the stack, and returned through a hidden first
	 * argument.
	 */
	bool big_structs_in_memory;
	u8 syscall_args[ABI_SYSCALL_ARGS];
	const char *syscall_prefix; /* prefix of the wrapper around sys_NAME */
	u8 kprobe_ip_skew;	    /* bytes from a kprobe to the ip that its program sees */
	u8 landing_pad; /* bytes that the kernel may move an entry kprobe, to skip endbr64 */
};

extern const struct abi host_abi;

/* Returns the DWARF number of the register @name, or -1. */
int abi__find_register(const char *name);

#endif
