/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel ANDs the results of an event's programs bit by bit, starting from 1. So it keeps a hit
 * only for an odd result, and "return flags & O_CREAT" would keep none.
 */
#ifndef UTIL_INSN_VERDICT_H
#define UTIL_INSN_VERDICT_H

#include <bpf/libbpf.h>

#include "util/base/error.h"

/* Makes @prog, which is not loaded yet, return 1 wherever it returned an int other than 0. */
int verdict__normalize(struct bpf_program *prog, struct error *err);

#endif
