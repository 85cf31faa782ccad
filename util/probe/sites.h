/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns the places that a probe point resolved to into events, with their sites and arguments. */
#ifndef UTIL_PROBE_SITES_H
#define UTIL_PROBE_SITES_H

#include "util/fetch/variables.h"
#include "util/probe/probe-set.h"

/* The input of sites__make(), with callbacks for what differs between kprobes and uprobes. */
struct site_maker {
	struct probe_set *set;
	const struct section_spec *spec;
	struct image *image;
	bool ends_at_returns; /* copied to each event */
	bool other_abi;	      /* functions do not use the 64-bit C calling convention */
	/*
	 * Reads the variables that are visible at @place into @scope. Finding no debug information
	 * is an error only if @required is set.
	 */
	int (*read_scope)(const struct site_maker *maker, const struct place *place, bool required,
			  struct scope *scope, struct error *err);
	/* Sets the location of @site from @place. The site's @nr_args fetches are already set. */
	int (*locate)(const struct site_maker *maker, const struct place *place,
		      struct probe_trace_point *site, size_t nr_args, struct error *err);
};

/*
 * Adds one event with a site for each of @places to maker->set and to @tevs. The kernel requires
 * the same fields at all sites of an event, so places whose arguments differ in name or type get
 * separate events. So do the functions of a glob, if the point has event_per_function set.
 */
int sites__make(const struct site_maker *maker, const places_t *places, tevs_t *tevs,
		struct error *err);

#endif
