/* SPDX-License-Identifier: GPL-2.0-only */
/* Why the kernel refused this user something. */
#ifndef UTIL_SYS_PRIVILEGE_H
#define UTIL_SYS_PRIVILEGE_H

#include "util/base/error.h"

enum privilege {
	PRIVILEGE_TRACEFS,
	PRIVILEGE_BPF,
	PRIVILEGE_PERF_EVENT,
	PRIVILEGE_KERNEL_ADDRESSES,
};

/* If @err is EPERM or EACCES, gives it a hint that names what is missing. Returns its code. */
int privilege__explain(struct error *err, enum privilege wanted);

/* Whether this process may load tracing programs, as far as its capabilities go. */
bool privilege__can_load_bpf(void);
/* Whether the kernel is locked down so as to forbid kprobes and reading its memory. */
bool privilege__locked_down(void);

#endif
