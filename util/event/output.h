/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of an evsel whose samples come from BPF programs: through a perf event array, a BPF
 * ring buffer or a gate.
 */
#ifndef UTIL_EVENT_OUTPUT_H
#define UTIL_EVENT_OUTPUT_H

#include "util/btf/payload-type.h"
#include "util/event/selection.h"
#include "util/infer/sent-type.h"
#include "util/object/map-list.h"

#define OUTPUT_SYSTEM "bpf_output"

/* Where to find the probed address, which becomes the ip of a gate's sample. */
enum sample_place {
	PLACE_IN_REGISTERS,  /* the sample's ip is already right */
	PLACE_IN_CALLCHAIN,  /* the first frame after the BPF frames: see bpf-frames.h */
	PLACE_IN_USER_SPACE, /* the syscall's user ip, which newer kernels hide from programs */
	PLACE_IN_FIELD,	     /* the record's first field, because the function has returned */
};

struct bpf_output {
	const struct loaded_map *map; /* NULL for a gate's output */
	bool typed;
	struct payload_type type;
	struct sent_type sent;		   /* owns the BTF of a type that --payload auto found */
	const struct layout_field *weight; /* the field that --weight names, or NULL */
	u16 format_id; /* ID of the tracepoint that stands for a typed output in perf.data */
	struct buf format;

	enum sample_place place;
	const char *function; /* the function that an fentry or fexit program is on, or NULL */
	struct selection selection;
	const struct hash_map *found_stacks; /* for EVSEL_OFF_CPU: see offcpu/found-stacks.h */

	u64 misfits; /* samples whose size does not fit the type */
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
