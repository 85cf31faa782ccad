/* SPDX-License-Identifier: GPL-2.0-only */
/* What depends on the architecture that this program is built for. */
#ifndef UTIL_SYS_ARCH_H
#define UTIL_SYS_ARCH_H

#include "util/base/types.h"

struct arch {
	const char *name;	 /* as uname, compilers and multiarch folders spell it */
	const char *kernel_name; /* as the kernel's source and libbpf do */
	u16 elf_machine;
	u64 unwind_regs;     /* sample_regs_user for unwinding by DWARF */
	u64 fp_regs;	     /* sample_regs_user that readers need beside frame pointers */
	u64 frame_regs;	     /* those that the recorder needs to mend such a callchain */
	bool iomem_has_text; /* "Kernel code" in /proc/iomem is exactly _text to _etext */
};

extern const struct arch host_arch;

#endif
