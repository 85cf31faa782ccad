/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of a report (perf's histogram), for one event or one event group. */
#ifndef UTIL_ANALYZE_HIST_H
#define UTIL_ANALYZE_HIST_H

#include "util/analyze/chain-tree.h"

struct hist_conf {
	bool children;		       /* a sample also counts for each of its callers */
	bool callchains;	       /* keep the chains that each row's call tree needs */
	bool caller_first;	       /* the chains start at the outermost frame */
	const struct data_event *only; /* one member of the group, or NULL for all */
};

struct hist_weights {
	struct weight self;
	u64 with_children;
};

struct hist_entry {
	const struct tally *tally; /* the first tally of this row */
	/* Copies from that tally and one of its frames, which spare cache misses in sorting. */
	const char *comm;
	struct function function;
	const char *srcline;
	const struct hist *hist;
	size_t order;

	const struct tally *last_tally;
	chain_list chains;
	values_t values; /* the measured values of this row's tallies */
	u32 max_depth;
	struct hist_weights weights[]; /* one for each member of the group */
};

struct hist {
	const struct profile *profile;
	const struct data_event *leader;
	struct hist_conf conf;
	struct hash_map by_key;
	VEC(struct hist_entry *) entries; /* heaviest first */
};

/*
 * Builds the sorted rows of @leader's group from @profile. Returns 0 or -ENOMEM. Call hist__exit()
 * even after a failure.
 */
int hist__build(struct hist *hist, const struct profile *profile, const struct data_event *leader,
		const struct hist_conf *conf);
void hist__exit(struct hist *hist);

/* Returns the period by which @entry is ranked, and which is compared with --percent-limit. */
static inline u64 hist_entry__period(const struct hist_entry *entry, unsigned int member)
{
	return entry->hist->conf.children ? entry->weights[member].with_children :
					    entry->weights[member].self.period;
}

#endif
