/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Creates the event of a program that is attached by a BPF link. Like a probe's event, it is named
 * perf_bpf_probe:PROGRAM.
 */
#ifndef UTIL_ATTACH_LINK_EVENT_H
#define UTIL_ATTACH_LINK_EVENT_H

#include "util/attach/source.h"

/* Adds to @source the tev that names the event. @kind gives the name of the link type. */
int link_event__add(struct source *source, const struct probe_ops *kind, struct probe_set *set,
		    struct error *err);

/* The next four implement describe_sample(). Here the only field is the function's address. */
int link_event__with_function(struct source *source, struct source_event *event, struct error *err);
/*
 * The fields are the parameters of the kernel function @name, starting at index @first, and its
 * return value if @retval is set. If the function has no BTF, there are no fields.
 */
int link_event__with_parameters(struct source *source, struct source_event *event,
				struct probe_set *set, const char *name, u32 first, bool retval,
				struct error *err);
/* The fields are the arguments of the tracepoint @name. */
int link_event__with_tracepoint_args(struct source *source, struct source_event *event,
				     struct probe_set *set, const char *name, struct error *err);
/* The event has no fields. */
int link_event__without_fields(struct source *source, struct source_event *event,
			       struct error *err);

/*
 * Allocates two u64 arrays in one block, each with an entry for every site of a multi-probe. The
 * caller fills the first with addresses or offsets. The second holds the BPF cookies: the site's
 * index if the gate counts by site, and otherwise 0. The caller frees the block. Returns NULL if
 * out of memory.
 */
u64 *link_event__new_site_words(const struct source *source);

#endif
