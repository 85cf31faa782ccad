/* SPDX-License-Identifier: GPL-2.0-only */
/* Explains permission errors: which privilege or setting is missing. */
#ifndef UTIL_SYS_PRIVILEGE_H
#define UTIL_SYS_PRIVILEGE_H

#include "util/base/error.h"

enum privilege {
	PRIVILEGE_TRACEFS,
	PRIVILEGE_BPF,
	PRIVILEGE_PERF_EVENT,
	PRIVILEGE_KERNEL_ADDRESSES,
};

/*
 * If @err is EPERM or EACCES, adds a hint on what is missing for @wanted. Returns the error code.
 */
int privilege__explain(struct error *err, enum privilege wanted);

/* Returns true if this process has the capabilities to load tracing programs. */
bool privilege__can_load_bpf(void);
/* Returns true if the kernel's lockdown mode forbids kprobes and reading kernel memory. */
bool privilege__locked_down(void);

#endif
