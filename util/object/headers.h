/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Provides the include directory for clang. It holds vmlinux.h, which is generated from the running
 * kernel's BTF, and perf-bpf.h and libbpf's headers. Those are embedded in the perf-bpf binary, so
 * that it needs no installed files.
 */
#ifndef UTIL_OBJECT_HEADERS_H
#define UTIL_OBJECT_HEADERS_H

#include "util/base/error.h"

#define KERNEL_BTF_PATH "/sys/kernel/btf/vmlinux"

/* The subdirectory whose headers add what a current libbpf and bpftool provide. */
#define HEADERS_CURRENT "current"

struct headers {
	char *folder;
	bool temporary;	 /* this user has no usable cache, so @folder is removed on exit */
	bool is_new;	 /* this run created @folder */
	size_t btf_size; /* size of the kernel's BTF; 0 if there is no vmlinux.h */
};

/* Finds or creates the directory. Call headers__exit() even if this fails. */
int headers__provide(struct headers *headers, struct error *err);
void headers__exit(struct headers *headers);

#endif
