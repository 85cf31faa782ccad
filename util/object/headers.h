/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A folder of headers for clang: vmlinux.h, made from the running kernel's BTF, and perf-bpf.h and
 * libbpf's, which are carried in this program so that it needs no files beside it.
 */
#ifndef UTIL_OBJECT_HEADERS_H
#define UTIL_OBJECT_HEADERS_H

#include "util/base/error.h"

#define KERNEL_BTF_PATH "/sys/kernel/btf/vmlinux"

/* The folder within it whose headers add what a current libbpf and bpftool have. */
#define HEADERS_CURRENT "current"

struct headers {
	char *folder;
	bool temporary;	 /* since there is no cache that is this user's own */
	bool is_new;	 /* this run has made it */
	size_t btf_size; /* 0 if there is no vmlinux.h */
};

/* Call headers__exit() whatever the result. */
int headers__provide(struct headers *headers, struct error *err);
void headers__exit(struct headers *headers);

#endif
