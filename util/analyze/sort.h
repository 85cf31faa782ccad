/* SPDX-License-Identifier: GPL-2.0-only */
/* The keys that report sorts by, and the values that tracepoint fields take under them. */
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
	/* For SORT_FIELD: by event, with NULL for an event that the key does not apply to. */
	const struct tep_format_field **fields;
};

/* Equal ones are the same pointer. */
struct sort_value {
	const char *text;
	const u8 *bytes;
	size_t len;
};

struct sort_keys {
	const char *option; /* for messages; NULL stands for --sort */
	struct sort_key keys[MAX_SORT_KEYS];
	int nr;
	u32 kinds; /* a bit for each that is among @keys */
	struct hash_map values;
	struct buf scratch;
	struct arena arena;
};

/* @keys must be zeroes but for @option. A name is a key of perf's, or else [EVENT.]FIELD. */
int sort_keys__parse(struct sort_keys *keys, const char *text, const struct reader *reader,
		     struct error *err);
void sort_keys__exit(struct sort_keys *keys);

/* The analysis's sample under a SORT_TRACE or SORT_FIELD key. Returns NULL when out of memory. */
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
