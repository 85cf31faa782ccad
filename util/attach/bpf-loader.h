/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From a BPF object to sources with loaded programs, in the steps of perf's own loader:
 *
 *	bpf__prepare_load()	compiles or opens the object, and reads its section names
 *	bpf__probe()		finds where each program runs, and creates the probe_trace_events
 *	bpf__load()		loads the programs
 *	bpf__foreach_tev()	hands out each tev that is to have an evsel
 *
 * Errors name the object, and the section where there is one.
 */
#ifndef UTIL_ATTACH_BPF_LOADER_H
#define UTIL_ATTACH_BPF_LOADER_H

#include "util/attach/gating.h"
#include "util/attach/span.h"

struct probed_object {
	struct bpf_file file;
	VEC(struct source) sources; /* one for each program, in their order */
	/* Probing and loading go on past a program that fails, so that check can list them all. */
	VEC(struct error) failures;
	struct gating gating;
	struct span span;  /* if its spec is timed */
	bool skip_missing; /* the caller sets this to leave out the programs whose place the kernel
			      lacks */
	bool verified;	   /* the verifier has seen each program that is not left out */
};

typedef int (*bpf_tev_fn)(struct source_event *event, struct source *source, void *arg,
			  struct error *err);

/* @spec must outlive @object, which must not move. Call bpf__close() whatever the result. */
int bpf__prepare_load(struct probed_object *object, const struct event_spec *spec,
		      const struct compile_opts *compile, struct error *err);
/* These two fail only for lack of memory. The events belong to @set. */
int bpf__probe(struct probed_object *object, struct probe_set *set, struct error *err);
int bpf__load(struct probed_object *object, const struct gating_opts *opts, struct error *err);
/* Stops at the first failure of @fn. The two ends of a span come too, and then its results. */
int bpf__foreach_tev(const struct probed_object *object, bpf_tev_fn fn, void *arg,
		     struct error *err);
void bpf__close(struct probed_object *object);

#endif
