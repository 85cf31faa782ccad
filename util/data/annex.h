/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Annexes are what a recording holds beyond perf's format. Documentation/format.md describes them.
 *
 * A file has them outside its records and features, and a pipe in records of a type that perf has
 * retired and skips. So they take no number that a later perf could give a meaning.
 */
#ifndef UTIL_DATA_ANNEX_H
#define UTIL_DATA_ANNEX_H

#include "util/data/cursor.h"
#include "util/data/input.h"

#define ANNEX_MAGIC 0x31584e4146504250ULL /* "PBPFANX1" */

/* Readers pass over kinds that they do not know, and over bytes after what they know of a body. */
enum annex_kind {
	ANNEX_OBJECT = 1, /* annex/object.h */
	ANNEX_MAPS,	  /* tables/stored-maps.h */
	ANNEX_SYMBOLS,	  /* annex/symbols.h */
	ANNEX_PACKED,	  /* annex/packed.h */
	NR_ANNEX_KINDS
};

/* It lies at ANNEX_INDEX_OFFSET in a file, after the room for the index of early features. */
struct annex_index {
	u64 magic;
	struct perf_file_section early, late; /* ahead of the records, and at the file's end */
};

#define ANNEX_INDEX_OFFSET 632

/* Compresses @body, and adds it to a series of annexes. Any failure sets @series->failed. */
void annex__add(struct buf *series, enum annex_kind kind, const struct buf *body);
/* Adds the records that carry @series in a pipe. */
void annex__add_records(struct buf *out, const struct buf *series);
/* A field of a body: a u64 size, and that many bytes. */
void annex__add_bytes(struct buf *body, const void *data, size_t size);
struct cursor annex__take_bytes(struct cursor *body);

/* Those of a recording that is being read. All zeroes is none. */
struct annexes {
	struct buf series;
	u64 offset; /* where the last of them start, for messages */
};

/* Each gives 0 or a negative errno, and tells @input of any damage. */
int annexes__read_file(struct annexes *annexes, struct data_input *input, struct error *err);
/* For a pipe that was saved in a file: reads ahead those that end it. */
int annexes__read_closing(struct annexes *annexes, struct data_input *input, struct error *err);
/* Takes a PERF_RECORD_HEADER_EVENT_TYPE, which may be a true one. Gives 0 or -ENOMEM. */
int annexes__take_record(struct annexes *annexes, struct data_input *input,
			 const struct perf_event_header *record, u64 offset);

/* @body lasts until it returns. It fails @body if that makes no sense, and gives 0 or -ENOMEM. */
typedef int (*annex_fn)(struct cursor *body, void *arg);

/* Calls @fn for each annex of @kind, and tells @input of any damage. Gives 0 or -ENOMEM. */
int annexes__for_each(const struct annexes *annexes, struct data_input *input, enum annex_kind kind,
		      annex_fn fn, void *arg);
/* Adds those of @kind to another series, as they are. */
void annexes__copy(const struct annexes *annexes, enum annex_kind kind, struct buf *series);

#endif
