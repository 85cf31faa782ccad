/* SPDX-License-Identifier: GPL-2.0-only */
/* What the kernel tells of a loaded BPF program. */
#ifndef UTIL_SYS_BPF_INFO_H
#define UTIL_SYS_BPF_INFO_H

#include <bpf/bpf.h>

/* All zeroes for what is no program's fd. */
static inline struct bpf_prog_info bpf_info__of_program(int fd)
{
	struct bpf_prog_info info = {};
	__u32 len = sizeof(info);

	if (fd >= 0)
		bpf_obj_get_info_by_fd(fd, &info, &len);
	return info;
}

#endif
