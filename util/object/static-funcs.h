/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A program that is called by its gate has to be a static function: the kernel would verify a
 * global one on its own, without knowing its context. The functions of the gate need a type too.
 */
#ifndef UTIL_OBJECT_STATIC_FUNCS_H
#define UTIL_OBJECT_STATIC_FUNCS_H

#include "util/base/buf.h"
#include "util/base/error.h"

#define GATE_FUNC_NAME "perf_bpf_gate"

struct btf;

/* If the object in @image has BTF, adds GATE_FUNC_NAME and a static twin of each global function.
 */
int static_funcs__add(struct buf *image, struct error *err);
/* Adds "static int @name(void)". Returns its ID or a negative errno. */
int static_funcs__add_one(struct btf *btf, const char *name);
/* Returns the ID of the last static function so named, or 0. */
u32 static_funcs__find(const struct btf *btf, const char *name);

#endif
