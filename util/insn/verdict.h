/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel ANDs the results of an event's programs bit by bit, starting from 1. So it keeps a hit
 * only for an odd result, and "return flags & O_CREAT" would keep none.
 */
#ifndef UTIL_INSN_VERDICT_H
#define UTIL_INSN_VERDICT_H

#include <bpf/libbpf.h>

#include "util/base/error.h"

/* Makes @prog, which is not loaded yet, return @kept wherever it returned an int other than 0. */
int verdict__normalize(struct bpf_program *prog, int kept, struct error *err);
/* Whether @prog plainly returns 0 and nothing else. */
bool verdict__is_always_zero(const struct bpf_program *prog);

#endif
