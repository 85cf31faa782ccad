/* SPDX-License-Identifier: GPL-2.0-only */
/* The rows of a report, for one event or one group of them. */
#ifndef UTIL_ANALYZE_HIST_H
#define UTIL_ANALYZE_HIST_H

#include "util/analyze/chain-tree.h"

struct hist_conf {
	bool children;		       /* a sample also counts for each of its callers */
	bool callchains;	       /* keep what is needed to build each row's tree */
	bool caller_first;	       /* those start at the outermost frame */
	const struct data_event *only; /* one member of the group, or NULL for all */
};

struct hist_weights {
	struct weight self;
	u64 with_children;
};

struct hist_entry {
	const struct tally *tally; /* the first that it has had, and the frame in that */
	const struct frame *frame;
	const struct hist *hist;
	size_t order;

	const struct tally *last_tally;
	chain_list chains;
	values_t values; /* of its tallies */
	u32 max_depth;
	struct hist_weights weights[]; /* by member of the group */
};

struct hist {
	const struct profile *profile;
	const struct data_event *leader;
	struct hist_conf conf;
	struct hash_map by_key;
	VEC(struct hist_entry *) entries; /* the heaviest first */
};

/* @hist needs hist__exit() even on failure. Gives 0 or -ENOMEM. */
int hist__build(struct hist *hist, const struct profile *profile, const struct data_event *leader,
		const struct hist_conf *conf);
void hist__exit(struct hist *hist);

/* What a row is ranked by, and held against --percent-limit. */
static inline u64 hist_entry__period(const struct hist_entry *entry, unsigned int member)
{
	return entry->hist->conf.children ? entry->weights[member].with_children :
					    entry->weights[member].self.period;
}

#endif
