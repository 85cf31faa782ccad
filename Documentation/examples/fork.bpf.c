// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a sample of every fork. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

SEC("fork=kernel_clone")
int every_fork(void *ctx)
{
	return 1;
}

char LICENSE[] SEC("license") = "GPL";
