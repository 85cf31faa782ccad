/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Puts prologues in front of programs. That can be done only from a hook in libbpf's loading, once
 * it has made the relocations, which count instructions from a program's start.
 */
#ifndef UTIL_OBJECT_PROLOGUE_LOAD_H
#define UTIL_OBJECT_PROLOGUE_LOAD_H

#include <bpf/libbpf.h>

#include "util/object/prologue.h"

struct prologue {
	const struct bpf_program *prog;
	struct assembly code;
};

typedef VEC(struct prologue) prologues_t;

/* Does as bpf_object__open_mem(), so that the object's programs can be given prologues. */
struct bpf_object *prologues__open_object(const struct buf *image,
					  const struct bpf_object_open_opts *opts);
/* @tevs are the events of @prog, which must have been created. */
int prologues__add(prologues_t *prologues, const struct bpf_program *prog, const tevs_t *tevs,
		   struct error *err);
/* Does as bpf_object__load(), and frees @prologues. */
int prologues__load_object(prologues_t *prologues, struct bpf_object *object);
void prologues__exit(prologues_t *prologues);

#endif
