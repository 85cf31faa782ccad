/* SPDX-License-Identifier: GPL-2.0-only */
/* The event of a program that hangs on a link, which is perf_bpf_probe:PROGRAM as a probe's is. */
#ifndef UTIL_ATTACH_LINK_EVENT_H
#define UTIL_ATTACH_LINK_EVENT_H

#include "util/attach/source.h"

/* Adds the tev that gives the event its name. @kind is named after the kind of link. */
int link_event__add(struct source *source, const struct probe_ops *kind, struct probe_set *set,
		    struct error *err);

/* The two ways to describe_sample(). Here the one field is the address of the function. */
int link_event__with_function(struct source *source, struct source_event *event, struct error *err);
/*
 * The fields are the parameters of the kernel function @name, from the one at @first. Without BTF
 * for that function there are none.
 */
int link_event__with_parameters(struct source *source, struct source_event *event,
				struct probe_set *set, const char *name, u32 first, bool retval,
				struct error *err);
/* The same for the arguments of the tracepoint @name. */
int link_event__with_tracepoint_args(struct source *source, struct source_event *event,
				     struct probe_set *set, const char *name, struct error *err);
/* For an event with no fields. */
int link_event__without_fields(struct source *source, struct source_event *event,
			       struct error *err);

/*
 * Returns a word for each site of a multi-probe, and after those a cookie for each: its index if
 * the gate counts by site, and else 0. The caller fills the words and frees them. NULL when out of
 * memory.
 */
u64 *link_event__new_site_words(const struct source *source);

#endif
