/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Converts a struct that a program sends into a tracepoint record, which any version of perf can
 * print and sort by field. This needs no privileges, and treats both the BTF and the data as
 * untrusted input.
 *
 * Each field gets its own space after the common fields. As a result, bitfields become plain
 * numbers and union members no longer overlap. The bytes after a string's end can also be zeroed,
 * which sorting needs. Values that have a form are converted as spec/value-form.h describes.
 */
#ifndef UTIL_BTF_PAYLOAD_TYPE_H
#define UTIL_BTF_PAYLOAD_TYPE_H

#include "util/base/buf.h"
#include "util/btf/layout.h"

/* A sample's size is a 16-bit number. This limit leaves space for the rest of the sample. */
#define PAYLOAD_SIZE_MAX 60000

/* The fields at the start of every tracepoint record. */
struct common_fields {
	u16 type;
	u8 flags;
	u8 preempt_count;
	s32 pid;
};

struct field_place {
	u32 offset;			    /* in the converted record */
	const struct layout_field *counter; /* the field that holds its length, or NULL */
};

struct payload_type {
	struct layout layout;
	VEC(struct field_place) places;	 /* one for each field of @layout */
	const struct layout_field *tail; /* the last field, if its length varies */
	u32 least_size;			 /* bytes that a program must send to fill every number */
	u32 fixed_size;			 /* size of the converted record without its tail */
};

/*
 * Sets up @type for the BTF type @type_id. @btf must outlive @type. Call payload_type__exit() even
 * if this fails.
 */
int payload_type__init(struct payload_type *type, const struct btf *btf, u32 type_id,
		       struct error *err);
/* Like payload_type__init(), for @nr separate values instead of a struct. @nr may be 0. */
int payload_type__from_members(struct payload_type *type, const struct btf *btf,
			       const struct layout_member *members, size_t nr, u32 size,
			       struct error *err);
void payload_type__exit(struct payload_type *type);

/* Appends to @out the text of a tracefs format file, for an event with @name and @id. */
void payload_type__format(const struct payload_type *type, const char *name, u16 id,
			  struct buf *out);

/*
 * Converts the @size bytes at @data into @record, and returns the record's size. @data must be
 * padded with zeroes up to layout.size. @record must have space for fixed_size + @size + 1 bytes.
 */
u32 payload_type__convert(const struct payload_type *type, u16 id, s32 tid, const u8 *data,
			  u32 size, u8 *record);

#endif
