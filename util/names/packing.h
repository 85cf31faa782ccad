/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes the names that a pass over a recording looked up as the annexes of a packed recording. */
#ifndef UTIL_NAMES_PACKING_H
#define UTIL_NAMES_PACKING_H

#include "util/names/dso.h"

/*
 * Adds the names of the addresses in @dso->uses to @writer. A JIT's names depend on the time, so
 * they go directly to @annexes instead. Returns 0 or -ENOMEM.
 */
int dso__pack(struct dso *dso, struct packed_writer *writer, struct buf *annexes);

#endif
