/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Aggregates a recording's samples. Samples with the same stack and the same sort key values share
 * one tally. Later steps then need time and memory for each tally, not for each sample.
 */
#ifndef UTIL_ANALYZE_PROFILE_H
#define UTIL_ANALYZE_PROFILE_H

#include "util/analyze/sort.h"
#include "util/analyze/weight-cache.h"
#include "util/weigh/distribution.h"

/* @tid, @cpu and @values are 0 unless a sort key uses them. */
struct tally_key {
	const struct data_event *event;
	const char *comm;
	const struct stack *stack;
	struct frame *probed; /* a return probe's function, or NULL */
	s32 tid;
	s32 cpu;
	/* One for each sort key. A stored key has them only with a trace or field sort key. */
	const struct sort_value *values[MAX_SORT_KEYS];
};

/*
 * The start of each function in a tally's key. A nameless function is shown as that address, and a
 * frame from frames__keep() does not have it.
 */
struct stack_starts {
	u64 own;
	u64 probed;
	u64 frames[];
};

struct tally {
	struct weight weight;
	const struct tally_key *key;
	const struct stack_starts *starts;
	s32 first_tid;
	values_t values; /* each sample's value of the profile's @measured */
};

/*
 * Returns the depth of @key's stack as flame graphs and exports show it, which is with a return
 * probe's function as the innermost frame.
 */
static inline u32 tally_key__depth(const struct tally_key *key)
{
	return (key->stack->depth ?: 1) + !!key->probed;
}

/* Returns frame @index of that stack. Frame 0 is the innermost. */
static inline struct frame *tally_key__frame(const struct tally_key *key, u32 index)
{
	if (key->probed && !index--)
		return key->probed;
	return key->stack->depth ? key->stack->frames[index] : key->stack->own;
}

/* A sample that is queued while its slot in the weight cache, or its tally, is prefetched. */
struct waiting_sample {
	struct fingerprint print; /* the key of either */
	struct sample sample;
	struct maps *maps;
	struct tally_key key;
};

#define PROFILE_WAITING 8

/* Where few stacks repeat, as in a build, the weight cache only costs time. It is then bypassed. */
struct cache_trial {
	size_t end; /* the value of nr_read at which this trial, or this rest, ends */
	int misses;
	int rest; /* the number of samples in the last rest, or 0 */
	bool rests;
};

struct profile {
	const struct quantity *measured; /* if set, each sample's value of this is kept */
	/* Keep each frame's address. Otherwise a stack has the frames of frames__keep(). */
	bool by_address;

	struct analysis *analysis;
	struct sort_keys *keys;
	struct hash_map tallies;      /* by the fingerprint of their key */
	struct arena arena;	      /* the keys and their stacks */
	struct weight_cache by_print; /* by fingerprint of the raw stack and the rest of the key */
	struct weight *totals;	      /* by event, including filtered-out threads */
	int nr_values;		      /* entries in use in tally_key.values */
	struct waiting_sample waiting[PROFILE_WAITING];
	struct cache_trial trial;
	size_t nr_read;
	size_t nr_counted;
};

/*
 * Reads the remaining samples of @analysis into @profile, which must be zeroed except for
 * @measured and @by_address. Call profile__exit() even after a failure.
 */
int profile__read(struct profile *profile, struct analysis *analysis, struct sort_keys *keys,
		  struct error *err);
void profile__exit(struct profile *profile);

#endif
