/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns what a pass over a recording has looked up into the annexes of a packed one. */
#ifndef UTIL_NAMES_PACKING_H
#define UTIL_NAMES_PACKING_H

#include "util/names/dso.h"

/*
 * Adds the names of @dso's uses: to @writer, or for a JIT, whose names depend on the time, straight
 * to @annexes. Gives 0 or -ENOMEM.
 */
int dso__pack(struct dso *dso, struct packed_writer *writer, struct buf *annexes);

#endif
