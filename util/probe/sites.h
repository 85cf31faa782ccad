/* SPDX-License-Identifier: GPL-2.0-only */
/* From a probe point's places to its events, with their sites and arguments. */
#ifndef UTIL_PROBE_SITES_H
#define UTIL_PROBE_SITES_H

#include "util/fetch/variables.h"
#include "util/probe/probe-set.h"

/* What kprobes and uprobes do differently. */
struct site_maker {
	struct probe_set *set;
	const struct section_spec *spec;
	struct image *image;
	bool ends_at_returns; /* for its events */
	bool other_abi;	      /* its functions are not called as those of 64-bit C are */
	/* Fails, if it finds nothing, only when @required. */
	int (*read_scope)(const struct site_maker *maker, const struct place *place, bool required,
			  struct scope *scope, struct error *err);
	/* Fills in where @site is. Its @nr_args fetches are there already. */
	int (*locate)(const struct site_maker *maker, const struct place *place,
		      struct probe_trace_point *site, size_t nr_args, struct error *err);
};

/*
 * Adds one event for all of @places, to the set and to @tevs. The kernel wants the same fields at
 * all sites of an event, so places whose arguments differ in name or type get an event each.
 */
int sites__make(const struct site_maker *maker, const places_t *places, tevs_t *tevs,
		struct error *err);

#endif
