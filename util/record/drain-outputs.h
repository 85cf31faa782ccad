/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of the drain that goes one sample at a time: what programs have sent. */
#ifndef UTIL_RECORD_DRAIN_OUTPUTS_H
#define UTIL_RECORD_DRAIN_OUTPUTS_H

#include "util/record/drain.h"

/* Takes the whole records of a piece of an output ring, and returns their length. */
size_t drain__take_outputs(struct drain *drain, const char *piece, size_t len);
void drain__take_ringbufs(struct drain *drain);

#endif
