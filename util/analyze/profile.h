/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A recording's samples, added up. Those that agree in their stack and in all that is sorted by
 * share one tally, so that whatever follows takes time and memory by the tally.
 */
#ifndef UTIL_ANALYZE_PROFILE_H
#define UTIL_ANALYZE_PROFILE_H

#include "util/analyze/sort.h"
#include "util/analyze/weight-cache.h"
#include "util/weigh/distribution.h"

/* What is not sorted by is 0. */
struct tally_key {
	const struct data_event *event;
	const char *comm;
	const struct stack *stack;
	struct frame *probed; /* the function that a return probe is on, or NULL */
	s32 tid;
	s32 cpu;
	const struct sort_value *values[MAX_SORT_KEYS]; /* by key; only there if a key needs one */
};

struct tally {
	struct weight weight;
	const struct tally_key *key;
	s32 first_tid;
	values_t values; /* of what the profile measures */
};

/* A stack as flame graphs and exports show it, with the function of a return probe on top. */
static inline u32 tally_key__depth(const struct tally_key *key)
{
	return (key->stack->depth ?: 1) + !!key->probed;
}

/* From the innermost out. */
static inline struct frame *tally_key__frame(const struct tally_key *key, u32 index)
{
	if (key->probed && !index--)
		return key->probed;
	return key->stack->depth ? key->stack->frames[index] : key->stack->own;
}

/* A sample that waits for its slot in the cache to come from memory. */
struct waiting_sample {
	struct fingerprint print;
	struct sample sample;
	struct maps *maps;
	struct tally_key key;
};

#define PROFILE_WAITING 8

struct profile {
	const struct quantity *measured; /* if set, each sample's value of this is kept */
	struct analysis *analysis;
	struct sort_keys *keys;
	struct hash_map tallies;
	struct weight_cache by_print; /* of the raw stack and the rest of the key */
	struct weight *totals;	      /* by event, with the threads that were filtered out */
	int nr_values;		      /* in use in a tally's key */
	struct waiting_sample waiting[PROFILE_WAITING];
	size_t nr_read;
	size_t nr_counted;
};

/*
 * Reads the rest of @analysis. @profile must be zeroes but for @measured, and needs
 * profile__exit() even on failure.
 */
int profile__read(struct profile *profile, struct analysis *analysis, struct sort_keys *keys,
		  struct error *err);
void profile__exit(struct profile *profile);

#endif
