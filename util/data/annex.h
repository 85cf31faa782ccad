/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Annexes: the data that a recording holds beyond perf's format, such as BPF objects, maps and
 * symbol names. Documentation/format.md describes them.
 *
 * A file stores annexes outside its records and feature sections. A pipe carries them in
 * PERF_RECORD_HEADER_EVENT_TYPE records, which perf has retired and skips. Annexes therefore use no
 * record type or feature bit that a later perf could assign.
 */
#ifndef UTIL_DATA_ANNEX_H
#define UTIL_DATA_ANNEX_H

#include "util/data/cursor.h"
#include "util/data/input.h"

#define ANNEX_MAGIC 0x31584e4146504250ULL /* "PBPFANX1" */

/* Readers skip unknown kinds, and any bytes in a body after the fields that they know. */
enum annex_kind {
	ANNEX_OBJECT = 1, /* annex/object.h */
	ANNEX_MAPS,	  /* tables/stored-maps.h */
	ANNEX_SYMBOLS,	  /* annex/symbols.h */
	ANNEX_PACKED,	  /* annex/packed.h */
	NR_ANNEX_KINDS
};

/* Locates a file's annexes. It is at ANNEX_INDEX_OFFSET, after the room for struct early_index. */
struct annex_index {
	u64 magic;
	struct perf_file_section early, late; /* before the records, and at the end of the file */
};

#define ANNEX_INDEX_OFFSET 632

/* Compresses @body and appends it to @series as an annex. Any failure sets @series->failed. */
void annex__add(struct buf *series, enum annex_kind kind, const struct buf *body);
/* Appends to @out the records that carry the annexes of @series in pipe format. */
void annex__add_records(struct buf *out, const struct buf *series);
/* Write and read a variable-length field of @body: a u64 size, then that many bytes. */
void annex__add_bytes(struct buf *body, const void *data, size_t size);
struct cursor annex__take_bytes(struct cursor *body);

/* The annexes of a recording that is being read. A zeroed struct holds none. */
struct annexes {
	struct buf series;
	u64 offset;	  /* file offset of the part read last, for messages */
	size_t late_size; /* in a file: how many of the last bytes of @series follow the records */
};

/*
 * Reads the annexes that a file's annex_index points at. Returns 0 or a negative errno. Like the
 * two functions below, it notes damage in @input and does not fail for it.
 */
int annexes__read_file(struct annexes *annexes, struct data_input *input, struct error *err);
/*
 * Reads ahead the annexes at the end of a pipe-format recording that was saved in a file. Returns 0
 * or -ENOMEM.
 */
int annexes__read_closing(struct annexes *annexes, struct data_input *input, struct error *err);
/*
 * Adds the annex data in @record, a PERF_RECORD_HEADER_EVENT_TYPE at @offset in the input. Ignores
 * a record without ANNEX_MAGIC, which is one of perf's own. Returns 0 or -ENOMEM.
 */
int annexes__take_record(struct annexes *annexes, struct data_input *input,
			 const struct perf_event_header *record, u64 offset);

/*
 * Parses one annex. @body is valid only during the call. The callback sets @body->failed if the
 * body is malformed, and returns 0 or -ENOMEM.
 */
typedef int (*annex_fn)(struct cursor *body, void *arg);

/* Calls @fn for each annex of @kind, and notes any damage in @input. Returns 0 or -ENOMEM. */
int annexes__for_each(const struct annexes *annexes, struct data_input *input, enum annex_kind kind,
		      annex_fn fn, void *arg);
/* Appends the annexes of @kind to @series, without decompressing them. */
void annexes__copy(const struct annexes *annexes, enum annex_kind kind, struct buf *series);

#endif
