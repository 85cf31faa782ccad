/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves variables between the sections of a BTF, for which libbpf has no call. */
#ifndef UTIL_BTF_DATASEC_H
#define UTIL_BTF_DATASEC_H

#include <bpf/btf.h>

#include "util/base/vec.h"

struct datasec_move {
	u32 from, to; /* sections, by their type IDs */
	struct btf_var_secinfo var;
};

typedef VEC(struct datasec_move) datasec_moves_t;

/*
 * Returns a copy of @btf with the same type IDs and string offsets, or NULL when out of memory. The
 * sections that change lose their size, which libbpf then takes from the ELF.
 */
struct btf *datasec__move_vars(const struct btf *btf, const datasec_moves_t *moves);

#endif
