/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Normalizes a program's return value, its verdict.
 *
 * The kernel combines the results of an event's programs with a bitwise AND, starting from 1. So it
 * keeps a hit only if the result is odd, and "return flags & O_CREAT" would keep none.
 */
#ifndef UTIL_INSN_VERDICT_H
#define UTIL_INSN_VERDICT_H

#include <bpf/libbpf.h>

#include "util/base/error.h"

/* Makes @prog return @kept in place of any non-zero int. Call it before @prog is loaded. */
int verdict__normalize(struct bpf_program *prog, int kept, struct error *err);
/* Returns true if a simple scan shows that @prog always returns 0. */
bool verdict__is_always_zero(const struct bpf_program *prog);

#endif
