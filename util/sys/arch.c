// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/arch.h"

#include <asm/perf_regs.h>
#include <elf.h>

#define REG(name) (1ULL << PERF_REG_##name)

#if defined(__x86_64__)
const struct arch host_arch = {
	.name = "x86_64",
	.kernel_name = "x86",
	.user_regs_struct = "pt_regs",
	.elf_machine = EM_X86_64,
	/* The kernel refuses to sample these four segment registers. */
	.unwind_regs =
		(REG(X86_64_MAX) - 1) & ~(REG(X86_DS) | REG(X86_ES) | REG(X86_FS) | REG(X86_GS)),
	.frame_regs = REG(X86_BP) | REG(X86_SP) | REG(X86_IP),
	.iomem_has_text = true,
};
#elif defined(__aarch64__)
const struct arch host_arch = {
	.name = "aarch64",
	.kernel_name = "arm64",
	.user_regs_struct = "user_pt_regs",
	.elf_machine = EM_AARCH64,
	.unwind_regs = (REG(ARM64_PC) << 1) - 1,
	/* A leaf function's return address is only in the link register. */
	.fp_regs = REG(ARM64_LR),
	.frame_regs = REG(ARM64_X29) | REG(ARM64_LR) | REG(ARM64_SP) | REG(ARM64_PC),
};
#else
#error "perf-bpf supports x86-64 and arm64"
#endif
