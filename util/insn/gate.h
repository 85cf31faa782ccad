/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A gate is a program of ours that calls the user's, and acts on its result:
 *
 *	if (target_only && !in_scope())
 *		return result;
 *	if (program(ctx) && in_scope())
 *		bpf_perf_event_output(ctx, &samples, ...);
 *	return result;
 *
 * So a program that hangs on a link gets an event, though the kernel gives a link none. And a
 * program on a tracepoint hides nothing, since its gate always returns 1. On a kprobe or a uprobe
 * of the run's own, the gate counts, copies long strings, and returns 1 for the kernel to take the
 * sample.
 */
#ifndef UTIL_INSN_GATE_H
#define UTIL_INSN_GATE_H

#include "util/insn/linker.h"
#include "util/object/map-list.h"

#define GATE_COUNTS_MAP "perf_bpf_counts"

struct gate {
	struct gate_settings settings; /* it owns the maps that gate__create_maps() makes */
	struct loaded_map samples;     /* the same map, for an event_array_entry */
	int prog_fd;		       /* -1 where libbpf has loaded it, in place of the program */
};

/* Makes the gate's own maps, for the action in its settings. */
int gate__create_maps(struct gate *gate, struct error *err);
/* Adds up those of all CPUs. */
struct gate_counts gate__read_counts(const struct gate *gate);
/* The same for the gate that a span's samples come from. */
struct span_counts gate__read_span_counts(const struct gate *gate);
u64 gate__read_site_count(const struct gate *gate, u32 site);
u32 gate__read_unsent_strings(const struct gate *gate);
void gate__exit(struct gate *gate);

/* What the wrappers have seen of a map that programs send to. */
struct sent_counts {
	bool foreign; /* tasks outside the target have sent to it, in vain */
	u64 refused;
};

struct sent_counts gate__read_map_counts(const struct loaded_map *map);

/* Returns the fd of an array of one value, or a negative errno. */
int gate__create_array(enum bpf_map_type type, const char *name, u32 size, struct error *err);
/* The same for the map that gates can share as their "strings_scratch". */
int gate__create_strings_scratch(struct error *err);

#endif
