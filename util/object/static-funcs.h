/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds the BTF functions that are needed to link a gate around a program.
 *
 * The gate calls the program as a subprogram, which must be static: the verifier would check a
 * global function on its own, without knowing its context. The gate's own functions need a BTF type
 * too.
 */
#ifndef UTIL_OBJECT_STATIC_FUNCS_H
#define UTIL_OBJECT_STATIC_FUNCS_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define GATE_FUNC_NAME "perf_bpf_gate"

struct btf;

/* Adds GATE_FUNC_NAME and a static copy of each global function to the BTF in @image, if any. */
int static_funcs__add(struct buf *image, struct error *err);
/* Adds "static int @name(void)" to @btf. Returns its type ID or a negative errno. */
int static_funcs__add_one(struct btf *btf, const char *name);
/* Returns the type ID of the last static function called @name, or 0. */
u32 static_funcs__find(const struct btf *btf, const char *name);

#endif
