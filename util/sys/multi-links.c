// SPDX-License-Identifier: GPL-2.0-only
#include "util/sys/multi-links.h"

#include <bpf/bpf.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/base/file.h"
#include "util/sys/bpf-info.h"

#define UPROBE_MULTI_RETURN 1

/* The link_create member of union bpf_attr, with its uprobe_multi fields. */
struct uprobe_multi_attr {
	u32 prog_fd, target_fd, attach_type, flags;
	u64 path, offsets, ref_ctr_offsets, cookies;
	u32 cnt, multi_flags, pid, unused;
};

int multi_links__attach_uprobes(int prog_fd, const char *path, const u64 *offsets,
				const u64 *cookies, u32 nr, bool retprobe)
{
	const struct uprobe_multi_attr attr = {
		.prog_fd = prog_fd,
		.attach_type = ATTACH_UPROBE_MULTI,
		.path = (uintptr_t)path,
		.offsets = (uintptr_t)offsets,
		.cookies = (uintptr_t)cookies,
		.cnt = nr,
		.multi_flags = retprobe ? UPROBE_MULTI_RETURN : 0,
	};
	int fd = syscall(SYS_bpf, BPF_LINK_CREATE, &attr, sizeof(attr));

	return fd < 0 ? -errno : fd;
}

static int load_for(u32 attach_type)
{
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .expected_attach_type = attach_type);

	return bpf_info__load_empty(BPF_PROG_TYPE_KPROBE, &opts);
}

/* Only a kernel with kprobe.multi gets as far as looking up the made-up function name. */
const char *multi_links__why_no_kprobes(void)
{
	const char *name = "perf-bpf";
	LIBBPF_OPTS(bpf_link_create_opts, opts, .kprobe_multi = { .cnt = 1, .syms = &name });
	int prog = load_for(BPF_TRACE_KPROBE_MULTI);
	int link = prog < 0 ? prog : bpf_link_create(prog, 0, BPF_TRACE_KPROBE_MULTI, &opts);

	file__close(&prog);
	if (link == -EINVAL)
		return "they need Linux 5.18";
	return link == -EOPNOTSUPP ? "CONFIG_FPROBE is off" : NULL;
}

/* Only a kernel with uprobe.multi gets as far as rejecting "/" as not a regular file. */
bool multi_links__have_uprobes(void)
{
	int prog = load_for(ATTACH_UPROBE_MULTI);
	int link = prog < 0 ? prog :
			      multi_links__attach_uprobes(prog, "/", &(u64){ 0 }, NULL, 1, false);
	const bool have = prog >= 0 && link == -EBADF;

	file__close(&prog);
	return have;
}
