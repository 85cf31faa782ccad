/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A gate is our own BPF code, which calls the user's program and acts on its result:
 *
 *	if (target_only && !in_scope())
 *		return result;
 *	if (program(ctx) && in_scope())
 *		bpf_perf_event_output(ctx, &samples, ...);
 *	return result;
 *
 * A program that is attached by a BPF link has no perf event, so its gate sends the samples. On a
 * tracepoint the gate also sends the samples, and always returns 1, so that the program hides no
 * hits from other perf users. On a kprobe or uprobe that is private to the run, the gate counts the
 * hits and copies long strings. It returns 1 for a kept hit, and the kernel takes the sample.
 */
#ifndef UTIL_INSN_GATE_H
#define UTIL_INSN_GATE_H

#include "util/insn/linker.h"
#include "util/object/map-list.h"

#define GATE_COUNTS_MAP "perf_bpf_counts"

struct gate {
	struct gate_settings settings; /* its maps from gate__create_maps() belong to the gate */
	struct loaded_map samples;     /* describes settings.samples, for an event_array_entry */
	int prog_fd;		       /* -1 if libbpf loaded the gate in place of the program */
};

/* Creates the maps that @gate needs for the action in its settings. gate__exit() closes them. */
int gate__create_maps(struct gate *gate, struct error *err);
/* Returns the counts of @gate, summed over all CPUs. */
struct gate_counts gate__read_counts(const struct gate *gate);
/* Returns the span counts, summed over all CPUs. @gate is the one that sends the span's samples. */
struct span_counts gate__read_span_counts(const struct gate *gate);
/* Returns the number of kept hits at the site with index @site of a multi-probe. */
u64 gate__read_site_count(const struct gate *gate, u32 site);
/* Returns how many copies of strings the gate could not send. */
u32 gate__read_unsent_strings(const struct gate *gate);
void gate__exit(struct gate *gate);

/* What the helper wrappers have counted for a map that programs send to. */
struct sent_counts {
	bool foreign; /* a task outside the target tried to send, and was blocked */
	u64 refused;
};

struct sent_counts gate__read_map_counts(const struct loaded_map *map);

/* Creates an array map with one value of @size bytes. Returns its fd or a negative errno. */
int gate__create_array(enum bpf_map_type type, const char *name, u32 size, struct error *err);
/* Creates the strings_scratch map, which gates can share. Returns its fd or a negative errno. */
int gate__create_strings_scratch(struct error *err);

#endif
