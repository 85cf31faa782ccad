/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives each perf event array that programs send to, and each BPF ring buffer, its evsel. */
#ifndef UTIL_RECORD_OUTPUTS_H
#define UTIL_RECORD_OUTPUTS_H

#include <string.h>

#include "util/btf/payload-type.h"
#include "util/object/map-list.h"
#include "util/record/evlist.h"

#define OUTPUT_SYSTEM "bpf_output"

struct session;

struct bpf_output {
	struct evsel *evsel; /* a ring buffer's is never sent to, and only gives it an ID */
	const struct loaded_map *map;
	bool typed;
	struct payload_type type;
	const struct layout_field *weight; /* or NULL */
	u16 format_id; /* of the tracepoint that the file shows a typed one as */
	struct buf format;

	u64 foreign;   /* samples of tasks outside the target */
	u64 oversized; /* of the lost ones, those that no record can hold */
	u64 misfits;   /* samples of a size that the type cannot have */
	u32 misfit_size;
	bool was_full; /* a ring buffer that may have refused records */
};

/* A perf event array, or some of it, that leads to an output. */
struct output_wire {
	const struct loaded_map *map;
	const struct map_term *term; /* with the indices, or NULL for all */
	struct evsel *evsel;
};

struct outputs {
	VEC(struct bpf_output *) all;
	VEC(struct output_wire) wires;
};

/* For the session's newest object. The evsels are added to its evlist. */
int outputs__add_object(struct session *session, struct error *err);
/* After the last object: checks the options, and gives the typed ones their formats. */
int outputs__finish(struct session *session, struct error *err);
/* Puts the open events into their arrays. */
int outputs__connect(const struct outputs *outputs, const struct evlist *evlist, struct error *err);
/* Warns of all that is missing from them or wrong in them. */
void outputs__warn(const struct outputs *outputs);
void outputs__exit(struct outputs *outputs);

/* Whether the map:NAME.event= @term means an output, and not a counter. */
bool outputs__takes_term(struct evlist *evlist, const struct map_term *term);

/* Options name an output by its map or by its event. */
static inline bool bpf_output__is_called(const struct bpf_output *output, const char *name)
{
	return strcmp(output->map->name, name) == 0 || strcmp(output->evsel->name, name) == 0;
}

static inline bool bpf_output__is_ringbuf(const struct bpf_output *output)
{
	return output->map->type == BPF_MAP_TYPE_RINGBUF;
}

#endif
