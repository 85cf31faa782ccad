// SPDX-License-Identifier: GPL-2.0-only
#include "util/analyze/hist.h"

#define PREFETCHED_ROWS 32

/* Fills @words with a row's hash key, two words for each sort key. Returns its size in bytes. */
static size_t fill_key(const struct hist *hist, const struct tally_key *tally,
		       const struct frame *frame, u64 start, u64 *words)
{
	const struct sort_keys *keys = hist->profile->keys;
	const struct function *function = frame->function;

	for (int i = 0; i < keys->nr; i++, words += 2) {
		words[1] = 0;
		switch (keys->keys[i].kind) {
		case SORT_COMM:
			words[0] = (uintptr_t)tally->comm;
			break;
		case SORT_THREAD:
			words[0] = tally->tid;
			break;
		case SORT_CPU:
			words[0] = tally->cpu;
			break;
		case SORT_DSO:
			words[0] = function->dso ? (uintptr_t)function->dso->short_name : 0;
			break;
		case SORT_SYM:
			words[0] = function->name ? (uintptr_t)function : 0;
			words[1] = start;
			break;
		case SORT_SRCLINE:
			words[0] = (uintptr_t)frame->srcline;
			break;
		case SORT_TRACE:
		case SORT_FIELD:
			words[0] = (uintptr_t)tally->values[i];
			break;
		}
	}
	return 2 * sizeof(*words) * keys->nr;
}

static struct hist_entry *findnew_entry(struct hist *hist, const struct tally *tally,
					struct frame *frame, u64 start)
{
	const struct profile *profile = hist->profile;
	u64 key[2 * MAX_SORT_KEYS];
	struct hist_entry *entry;
	bool added;

	if (sort_keys__have(profile->keys, SORT_SRCLINE) &&
	    !frames__srcline(&profile->analysis->stacks.frames, frame))
		return NULL;
	entry = hash_map__findnew(
		&hist->by_key, key, fill_key(hist, tally->key, frame, start, key),
		sizeof(*entry) + hist->leader->nr_members * sizeof(*entry->weights), &added);
	if (!added)
		return entry;
	entry->tally = tally;
	entry->comm = tally->key->comm;
	entry->function = *frame->function;
	entry->function.start = start;
	entry->srcline = frame->srcline;
	entry->hist = hist;
	entry->order = hist->entries.nr;
	return vec__append(&hist->entries, entry) ? NULL : entry;
}

/*
 * Adds @tally to @entry's weight with children, and keeps the rest of @chain for its call tree. A
 * tally counts only once for each entry, even in a recursion.
 */
static int credit(const struct hist *hist, struct hist_entry *entry, const struct tally *tally,
		  const struct chain *chain)
{
	unsigned int member = tally->key->event->index - hist->leader->index;

	if (!entry)
		return -ENOMEM;
	if (entry->last_tally == tally)
		return 0;
	entry->last_tally = tally;
	entry->weights[member].with_children += tally->weight.period;
	if (!hist->conf.callchains || member || !chain->left)
		return 0;
	entry->max_depth = max(entry->max_depth, chain->left);
	return vec__append(&entry->chains, *chain);
}

static int add_tally(struct hist *hist, const struct tally *tally)
{
	const struct stack *stack = tally->key->stack;
	/* A return probe's values, such as a duration, belong to the probed function. */
	struct hist_entry *own =
		tally->values.nr && tally->key->probed ?
			findnew_entry(hist, tally, tally->key->probed, tally->starts->probed) :
			findnew_entry(hist, tally, stack->own, tally->starts->own);
	struct chain chain = chain__new(tally, hist->conf.caller_first);
	int ret = credit(hist, own, tally, &chain);

	if (ret)
		return ret;
	weight__add(&own->weights[tally->key->event->index - hist->leader->index].self,
		    tally->weight);
	vec__for_each(value, &tally->values)
		ret = ret ?: vec__append(&own->values, *value);
	for (; !ret && hist->conf.children && chain.left; chain__advance(&chain))
		ret = credit(hist, findnew_entry(hist, tally, *chain.at, *chain.start), tally,
			     &chain);
	return ret;
}

/* NULL names sort last. */
static int compare_names(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : COMPARE(!a, !b);
}

static int compare_values(const struct sort_value *a, const struct sort_value *b)
{
	return memcmp(a->bytes, b->bytes, min(a->len, b->len)) ?: COMPARE(a->len, b->len);
}

static int compare_by_key(const struct hist_entry *a, const struct hist_entry *b, int i)
{
	const struct function *fa = &a->function, *fb = &b->function;

	switch (a->hist->profile->keys->keys[i].kind) {
	case SORT_COMM:
		return compare_names(a->comm, b->comm);
	case SORT_THREAD:
		return COMPARE(a->tally->key->tid, b->tally->key->tid);
	case SORT_CPU:
		return COMPARE(a->tally->key->cpu, b->tally->key->cpu);
	case SORT_DSO:
		return compare_names(fa->dso ? fa->dso->short_name : NULL,
				     fb->dso ? fb->dso->short_name : NULL);
	case SORT_SYM:
		return compare_names(fa->name, fb->name) ?: COMPARE(fa->start, fb->start);
	case SORT_SRCLINE:
		return strcmp(a->srcline, b->srcline);
	case SORT_TRACE:
		return compare_values(a->tally->key->values[i], b->tally->key->values[i]);
	case SORT_FIELD:
		return compare_values(b->tally->key->values[i], a->tally->key->values[i]);
	}
	return 0;
}

/* Sorts as perf does: by weight, then callers before their callees, then by the sort keys. */
static int compare_entries(const void *left, const void *right)
{
	const struct hist_entry *a = *(struct hist_entry *const *)left,
				*b = *(struct hist_entry *const *)right;
	const struct hist *hist = a->hist;
	int order = 0;

	if (hist->conf.children) {
		order = COMPARE(b->weights[0].with_children, a->weights[0].with_children);
		if (!order && a->tally->first_tid == b->tally->first_tid)
			order = COMPARE(a->max_depth, b->max_depth) *
				(hist->conf.caller_first ? -1 : 1);
	}
	for (unsigned int i = 0; !order && i < hist->leader->nr_members; i++)
		order = COMPARE(b->weights[i].self.period, a->weights[i].self.period);
	for (int i = 0; !order && i < hist->profile->keys->nr; i++)
		order = compare_by_key(a, b, i);
	return order ?: COMPARE(a->order, b->order);
}

/* Prefetches the rows of some tallies from @next on. Returns the tally after those. */
static const struct tally *prefetch_rows(const struct hist *hist, const struct tally *next)
{
	u64 keys[PREFETCHED_ROWS][2 * MAX_SORT_KEYS];
	size_t size = 0;
	int nr = 0;

	for (; next && nr < PREFETCHED_ROWS; next = hash_map__next(next), nr++) {
		size = fill_key(hist, next->key, next->key->stack->own, next->starts->own,
				keys[nr]);
		hash_map__prefetch_slot(&hist->by_key, keys[nr], size);
	}
	for (int i = 0; i < nr; i++)
		hash_map__prefetch_value(&hist->by_key, keys[i], size);
	return next;
}

int hist__build(struct hist *hist, const struct profile *profile, const struct data_event *leader,
		const struct hist_conf *conf)
{
	const struct tally *unfetched = profile->tallies.first;

	*hist = (struct hist){ .profile = profile, .leader = leader, .conf = *conf };
	hash_map__for_each(const struct tally, tally, &profile->tallies) {
		if (tally == unfetched)
			unfetched = prefetch_rows(hist, tally);
		if (tally->key->event->leader == leader &&
		    (!conf->only || tally->key->event == conf->only) && add_tally(hist, tally))
			return -ENOMEM;
	}
	vec__sort(&hist->entries, compare_entries);
	return 0;
}

void hist__exit(struct hist *hist)
{
	hash_map__for_each(struct hist_entry, entry, &hist->by_key) {
		vec__exit(&entry->chains);
		vec__exit(&entry->values);
	}
	hash_map__exit(&hist->by_key);
	vec__exit(&hist->entries);
}
