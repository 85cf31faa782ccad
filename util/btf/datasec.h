/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves variables between the DATASECs of a BTF. libbpf has no API for that. */
#ifndef UTIL_BTF_DATASEC_H
#define UTIL_BTF_DATASEC_H

#include <bpf/btf.h>

#include "util/base/vec.h"

struct datasec_move {
	u32 from, to; /* the type IDs of the DATASECs */
	struct btf_var_secinfo var;
};

typedef VEC(struct datasec_move) datasec_moves_t;

/*
 * Returns a copy of @btf with @moves applied, or NULL when out of memory. The caller frees it with
 * btf__free(). Type IDs and string offsets are unchanged. Each modified DATASEC gets the size 0, so
 * that libbpf takes its size from the ELF file.
 */
struct btf *datasec__move_vars(const struct btf *btf, const datasec_moves_t *moves);

#endif
