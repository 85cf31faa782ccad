/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Makes a struct that a program sends into a tracepoint's record, which every perf can print and
 * sort by field. This needs no privileges, and trusts neither the BTF nor the data.
 *
 * Each field gets a place of its own after the common ones. So bitfields become numbers, members
 * of a union no longer overlap, and a string can be cleared behind its end, which sorting needs.
 * Values that have a form are converted as spec/value-form.h says.
 */
#ifndef UTIL_BTF_PAYLOAD_TYPE_H
#define UTIL_BTF_PAYLOAD_TYPE_H

#include "util/base/buf.h"
#include "util/btf/layout.h"

/* A sample's size has 16 bits. This leaves room for the rest of it. */
#define PAYLOAD_SIZE_MAX 60000

/* What the record of every tracepoint starts with. */
struct common_fields {
	u16 type;
	u8 flags;
	u8 preempt_count;
	s32 pid;
};

struct field_place {
	u32 offset;			    /* in the record */
	const struct layout_field *counter; /* the field that says how long it is, or NULL */
};

struct payload_type {
	struct layout layout;
	VEC(struct field_place) places;	 /* of each field */
	const struct layout_field *tail; /* the last field, if its length varies */
	u32 least_size;			 /* that a program must send to fill every number */
	u32 fixed_size;			 /* of the record without its tail */
};

/* Call payload_type__exit() whatever the result. @btf must outlive @type. */
int payload_type__init(struct payload_type *type, const struct btf *btf, u32 type_id,
		       struct error *err);
/* The same for values that are in no struct. There may be none. */
int payload_type__from_members(struct payload_type *type, const struct btf *btf,
			       const struct layout_member *members, size_t nr, u32 size,
			       struct error *err);
void payload_type__exit(struct payload_type *type);

/* Adds the text of a format file in tracefs, for an event of that name and ID. */
void payload_type__format(const struct payload_type *type, const char *name, u16 id,
			  struct buf *out);

/*
 * Makes the record from @size bytes at @data, and returns its size. @data must be followed by
 * zeroes up to layout.size, and @record must have room for fixed_size + @size + 1 bytes.
 */
u32 payload_type__convert(const struct payload_type *type, u16 id, s32 tid, const u8 *data,
			  u32 size, u8 *record);

#endif
