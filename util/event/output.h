/* SPDX-License-Identifier: GPL-2.0-only */
/* What programs send to a perf event array or a BPF ring buffer: its map, its type and its format.
 */
#ifndef UTIL_EVENT_OUTPUT_H
#define UTIL_EVENT_OUTPUT_H

#include "util/btf/payload-type.h"
#include "util/infer/sent-type.h"
#include "util/object/map-list.h"

#define OUTPUT_SYSTEM "bpf_output"

struct bpf_output {
	const struct loaded_map *map;
	bool typed;
	struct payload_type type;
	struct sent_type sent; /* which holds the BTF of a type that --payload auto has found */
	const struct layout_field *weight; /* or NULL */
	u16 format_id; /* of the tracepoint that the file shows a typed output as */
	struct buf format;

	u64 foreign; /* samples of tasks outside the target */
	u64 misfits; /* samples of a size that the type cannot have */
	u32 misfit_size;
};

#endif
