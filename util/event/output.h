/* SPDX-License-Identifier: GPL-2.0-only */
/* What programs send: to a perf event array, to a BPF ring buffer, or through a gate. */
#ifndef UTIL_EVENT_OUTPUT_H
#define UTIL_EVENT_OUTPUT_H

#include "util/btf/payload-type.h"
#include "util/event/selection.h"
#include "util/infer/sent-type.h"
#include "util/object/map-list.h"

#define OUTPUT_SYSTEM "bpf_output"

/* What makes the address of a gate's sample the probed place. */
enum sample_place {
	PLACE_IN_REGISTERS,  /* it is that already */
	PLACE_IN_CALLCHAIN,  /* see bpf-frames.h */
	PLACE_IN_USER_SPACE, /* where a system call was made; newer kernels give programs other
				registers */
	PLACE_IN_FIELD,	     /* the first, since the function has returned */
};

struct bpf_output {
	const struct loaded_map *map; /* NULL for a gate's */
	bool typed;
	struct payload_type type;
	struct sent_type sent; /* which holds the BTF of a type that --payload auto has found */
	const struct layout_field *weight; /* or NULL */
	u16 format_id; /* of the tracepoint that the file shows a typed output as */
	struct buf format;

	enum sample_place place;
	const char *function; /* the place of an fentry or fexit program, or NULL */
	struct selection selection;
	const struct hash_map *found_stacks; /* of an EVSEL_OFF_CPU */

	u64 misfits; /* samples of a size that the type cannot have */
	u32 misfit_size;
};

/* Accepts NULL. */
static inline void bpf_output__delete(struct bpf_output *output)
{
	if (!output)
		return;
	payload_type__exit(&output->type);
	sent_type__exit(&output->sent);
	selection__exit(&output->selection);
	buf__exit(&output->format);
	free(output);
}

#endif
