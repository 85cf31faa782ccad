/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Turns a BPF object into sources with loaded programs. The steps are those of perf's own loader:
 *
 *	bpf__prepare_load()	compiles or opens the object, and parses its section names
 *	bpf__probe()		finds where each program runs, and creates the probe_trace_events
 *	bpf__load()		loads the programs
 *	bpf__foreach_tev()	visits each probe_trace_event (tev) that needs an evsel
 *
 * Errors name the object, and the section if there is one.
 */
#ifndef UTIL_LOADER_BPF_LOADER_H
#define UTIL_LOADER_BPF_LOADER_H

#include "util/loader/gating.h"
#include "util/loader/span.h"

struct probed_object {
	struct bpf_file file;
	sources_t sources; /* one for each program, in the same order */
	/* Probing and loading continue after a program fails, so that check can list all errors. */
	VEC(struct error) failures;
	struct gating gating;
	struct span span;  /* used only with --slower-than */
	bool skip_missing; /* set by the caller: skip programs whose target the kernel lacks */
	bool verified;	   /* the verifier has seen every program that is not left out */
};

typedef int (*bpf_tev_fn)(struct source_event *event, struct source *source, void *arg,
			  struct error *err);

/* @spec must outlive @object, and @object must not move. Call bpf__close() even if this fails. */
int bpf__prepare_load(struct probed_object *object, const struct event_spec *spec,
		      const struct compile_opts *compile, struct error *err);
/*
 * bpf__probe() and bpf__load() return an error only if out of memory. Other errors are added to
 * @object->failures. @set owns the events that bpf__probe() creates.
 */
int bpf__probe(struct probed_object *object, struct probe_set *set, struct error *err);
int bpf__load(struct probed_object *object, const struct gating_opts *opts, struct error *err);
/*
 * Calls @fn for each event, and stops at its first failure. For a span, @fn gets the events at both
 * ends and then the span's results.
 */
int bpf__foreach_tev(const struct probed_object *object, bpf_tev_fn fn, void *arg,
		     struct error *err);
void bpf__close(struct probed_object *object);

#endif
