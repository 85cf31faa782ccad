/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Loads an object with libbpf, and lets the caller rewrite each program just before it is loaded.
 *
 * Instructions can only be moved after libbpf has applied its relocations, so the rewrite runs in
 * libbpf's prog_prepare_load_fn hook. The hook is registered for each section name, and that
 * registration also sets the program type. This avoids bpf_program__set_type(), which drops the
 * hook in libbpf 1.2.0 and 1.2.1.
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
	/* Called each time the object has been reopened, before it is loaded. */
	int (*prepare)(void *arg, struct error *err);
	/* Called when @program has been relocated and is about to be loaded with @opts. */
	int (*rewrite)(void *arg, struct program *program, struct bpf_prog_load_opts *opts,
		       struct error *err);
};

/*
 * Loads @file, and passes @arg to the callbacks in @ops. On failure, *@culprit is the program at
 * fault, or NULL. @err names neither that program nor @file: the caller adds them.
 */
int bpf_file__load(struct bpf_file *file, const struct load_ops *ops, void *arg,
		   struct program **culprit, struct error *err);

#endif
