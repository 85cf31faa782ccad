/* SPDX-License-Identifier: GPL-2.0-only */
/* report's sort keys (--sort), and a sample's value for a key that uses tracepoint fields. */
#ifndef UTIL_ANALYZE_SORT_H
#define UTIL_ANALYZE_SORT_H

#include "util/analyze/analysis.h"

#define MAX_SORT_KEYS 16

enum sort_kind {
	SORT_COMM,
	SORT_THREAD,
	SORT_CPU,
	SORT_DSO,
	SORT_SYM,
	SORT_SRCLINE,
	SORT_TRACE,
	SORT_FIELD
};

struct sort_key {
	enum sort_kind kind;
	const char *title;
	/* For SORT_FIELD: the field in each event, by event index. NULL if the event lacks it. */
	const struct tep_format_field **fields;
};

/* Values are interned, so they can be compared by pointer. */
struct sort_value {
	const char *text;
	const u8 *bytes;
	size_t len;
};

struct sort_keys {
	const char *option; /* the option's name in messages; NULL means --sort */
	struct sort_key keys[MAX_SORT_KEYS];
	int nr;
	u32 kinds; /* a mask of the enum sort_kind values in @keys */
	struct hash_map values;
	struct buf scratch;
	struct arena arena;
};

/*
 * Parses the list @text into @keys, which must be zeroed except for @option. Each name is one of
 * perf's sort keys, or else [EVENT.]FIELD.
 */
int sort_keys__parse(struct sort_keys *keys, const char *text, const struct reader *reader,
		     struct error *err);
void sort_keys__exit(struct sort_keys *keys);

/*
 * Returns the value of @analysis's current sample for @key, which is a SORT_TRACE or SORT_FIELD
 * key. Returns NULL when out of memory.
 */
const struct sort_value *sort_keys__value(struct sort_keys *keys, const struct sort_key *key,
					  struct analysis *analysis);

static inline bool sort_keys__have(const struct sort_keys *keys, enum sort_kind kind)
{
	return keys->kinds >> kind & 1;
}

static inline bool sort_key__applies(const struct sort_key *key, const struct data_event *event)
{
	return key->kind != SORT_FIELD || key->fields[event->index];
}

#endif
