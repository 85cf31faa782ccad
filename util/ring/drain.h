/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves records from the ring buffers to the sink, and counts each sample in its evsel's ledger. */
#ifndef UTIL_RING_DRAIN_H
#define UTIL_RING_DRAIN_H

#include "util/event/cut-strings.h"
#include "util/event/output-sample.h"
#include "util/ring/bpf-ringbuf.h"
#include "util/ring/converted-samples.h"
#include "util/ring/cpu-rings.h"
#include "util/ring/duplicates.h"
#include "util/ring/set-id-execs.h"
#include "util/stacks/stage.h"

struct drain {
	struct sink *sink;
	struct cpu_rings *rings;
	const struct bpf_ringbufs *ringbufs;
	struct duplicates duplicates;
	struct set_id_execs set_id_execs;
	struct cut_strings cut_strings;
	struct sample_converter converter;
	bool identified;	    /* samples start with their event's ID */
	struct event_fd *recent;    /* the event of the last sample */
	pids_t *forked;		    /* if not NULL, collects the tids in FORK records */
	u64 tracked_until;	    /* all tracker records up to this time have been drained */
	struct stack_stage *stacks; /* optional; the caller sets it, and drain__exit() frees it */
	struct sample_builder *builder; /* NULL unless BPF programs send samples */
};

/* Prepares to drain @rings and @ringbufs into @sink. Call drain__exit() even if this fails. */
int drain__init(struct drain *drain, struct sink *sink, struct cpu_rings *rings,
		const struct bpf_ringbufs *ringbufs, struct error *err);
/* Empties each ring buffer once. Samples for which the sink has no room count as lost. */
void drain__round(struct drain *drain);
/* Empties only the tracker's ring buffers. @arg is the drain. */
void drain__trackers(void *arg);
/*
 * Handles a task record (FORK, COMM, MMAP and so on), from the tracker or synthesized. This is a
 * record_fn, and @arg is the drain.
 */
void drain__task_record(void *arg, const struct perf_event_header *record);
void drain__exit(struct drain *drain);

#endif
