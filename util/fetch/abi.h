/* SPDX-License-Identifier: GPL-2.0-only */
/* This architecture's registers and calling convention, as a probe sees them. */
#ifndef UTIL_FETCH_ABI_H
#define UTIL_FETCH_ABI_H

#include "util/base/types.h"

#define ABI_SYSCALL_ARGS 6

struct abi_register {
	const char *name; /* in tracefs */
	u16 offset;	  /* in struct pt_regs */
};

/* Registers go by their DWARF numbers. */
struct abi {
	const struct abi_register *registers;
	u8 nr_registers;
	u8 ip, sp, result;
	u8 args[8], nr_args;
	u8 nr_float_args;
	u8 stack_args; /* where they start, from the stack pointer on entry */
	/*
	 * A struct of over 16 bytes is passed on the stack, and returned
	 * through a first argument.
	 */
	bool big_structs_in_memory;
	u8 syscall_args[ABI_SYSCALL_ARGS];
	const char *syscall_prefix; /* of the wrapper around sys_NAME */
	u8 kprobe_ip_skew;	    /* how far the ip that a program sees is past the kprobe */
	u8 landing_pad; /* how far the kernel may move a kprobe from a function's start */
};

extern const struct abi host_abi;

/* Returns the DWARF number, or -1. */
int abi__find_register(const char *name);

#endif
