/* SPDX-License-Identifier: GPL-2.0-only */
/* Properties of the architecture that perf-bpf is built for. */
#ifndef UTIL_SYS_ARCH_H
#define UTIL_SYS_ARCH_H

#include "util/base/types.h"

struct arch {
	const char *name;	      /* as in uname, compiler macros and multiarch directories */
	const char *kernel_name;      /* as in the kernel's source and in libbpf */
	const char *user_regs_struct; /* the registers' struct, whose layout is kernel ABI */
	u16 elf_machine;
	u64 unwind_regs;     /* sample_regs_user for DWARF unwinding */
	u64 fp_regs;	     /* sample_regs_user that readers need with frame pointers */
	u64 frame_regs;	     /* the registers needed to repair a frame-pointer callchain */
	bool iomem_has_text; /* "Kernel code" in /proc/iomem is exactly _text to _etext */
};

extern const struct arch host_arch;

#endif
