/* SPDX-License-Identifier: GPL-2.0-only */
/* Queries the kernel about BPF programs. */
#ifndef UTIL_SYS_BPF_INFO_H
#define UTIL_SYS_BPF_INFO_H

#include <bpf/bpf.h>

/* The kernel's BPF_MAX_SUBPROGS. */
#define BPF_FUNCTIONS_MAX 256

/*
 * Loads a program of @type that only returns 0, to probe for a kernel feature. Returns its fd or a
 * negative errno.
 */
static inline int bpf_info__load_empty(enum bpf_prog_type type, struct bpf_prog_load_opts *opts)
{
	const struct bpf_insn code[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K },
					 { .code = BPF_JMP | BPF_EXIT } };

	return bpf_prog_load(type, NULL, "GPL", code, sizeof(code) / sizeof(*code), opts);
}

/* Returns the kernel's information on the program @fd, or all zeroes if @fd is not valid. */
static inline struct bpf_prog_info bpf_info__of_program(int fd)
{
	struct bpf_prog_info info = {};
	__u32 len = sizeof(info);

	if (fd >= 0)
		bpf_obj_get_info_by_fd(fd, &info, &len);
	return info;
}

#endif
