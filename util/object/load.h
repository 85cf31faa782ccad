/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Loads an object with libbpf, and lets the caller change each program on its way to the kernel.
 *
 * Instructions can be moved only after libbpf has made its relocations, and so only from a hook in
 * its loading. libbpf calls a hook for the section names that it is registered for, and takes the
 * program's type from the registration too. That also spares bpf_program__set_type(), which drops
 * the hook in libbpf 1.2.0 and 1.2.1.
 */
#ifndef UTIL_OBJECT_LOAD_H
#define UTIL_OBJECT_LOAD_H

#include <bpf/bpf.h>

#include "util/object/bpf-file.h"

struct program_type {
	enum bpf_prog_type type;
	enum bpf_attach_type attach_type;
};

struct load_ops {
	struct program_type (*type_of)(void *arg, const struct program *program);
	/* The object has just been opened. */
	int (*prepare)(void *arg, struct error *err);
	/* @program is relocated, and about to be loaded with @opts. */
	int (*rewrite)(void *arg, struct program *program, struct bpf_prog_load_opts *opts,
		       struct error *err);
};

/* On failure *@culprit is the program at fault, or NULL. The error names neither it nor @file. */
int bpf_file__load(struct bpf_file *file, const struct load_ops *ops, void *arg,
		   struct program **culprit, struct error *err);

#endif
