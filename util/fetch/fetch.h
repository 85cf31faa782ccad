/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Describes how to fetch an argument's value at one site. The same description is used twice: by
 * the kernel to fill the event's field, and by the prologue to pass the value to the BPF program.
 */
#ifndef UTIL_FETCH_FETCH_H
#define UTIL_FETCH_FETCH_H

#include "util/base/buf.h"
#include "util/spec/probe-arg.h"

#define FETCH_LOADS_MAX	  (PROBE_ARG_STEPS_MAX + 3)
#define PROBE_C_TYPE_SIZE 80
/* A tracefs array has at most 64 elements, and a probe's fields have at most 3 KiB in all. */
#define FETCH_BLOCK_MAX	    512
#define COUNTED_STRINGS_MAX 4

enum fetch_base {
	FETCH_MISSING, /* the value is not available at this site */
	FETCH_REGISTER,
	FETCH_CONSTANT,
	FETCH_ADDRESS, /* a static variable's address, as its distance from the site */
};

/*
 * To evaluate a fetch, start with the base. For each entry of @loads, add that offset and
 * dereference the result. Finally add @addend.
 */
struct probe_fetch {
	enum fetch_base base;
	s64 value; /* by @base: a DWARF register number, the constant or the distance */
	s64 loads[FETCH_LOADS_MAX];
	u32 nr_loads;
	s64 addend;		 /* in a finished fetch, nonzero only for a string or a block */
	u8 bit_offset, bit_size; /* a bit field's position within the argument's size */
	bool user;		 /* for a kprobe: the last load reads user memory */
};

/* The fields that are filled in when a span ends. */
enum span_field {
	SPAN_FIELD_NONE,
	SPAN_FIELD_RESULT,
	SPAN_FIELD_DURATION,
};

/* Must equal SPAN_RESULT_SIGNED in insn/span-abi.h. */
#define FETCH_RESULT_SIGNED 0x80

/* One field of an event. It is the same at all of the event's sites. */
struct probe_trace_arg {
	enum span_field at_end;
	char name[PROBE_ARG_NAME_MAX + 1];
	char type[8];			/* the tracefs type: "s32", "x64", "string" */
	char c_type[PROBE_C_TYPE_SIZE]; /* the declared type, if known: "struct file *" */
	u8 size;     /* bytes that the program gets, before extension to 64 bits */
	u8 bit_size; /* 0 unless it is a bit field */
	bool is_signed;
	bool string;
	bool hidden;	/* holds a counted string's length; these are in the strings' order */
	u16 block_size; /* bytes to record from the fetched address, or 0 */
	enum value_form form;
};

/* Returns the size of @arg in the kernel's record, where fields have no padding between them. */
static inline u32 probe_trace_arg__room(const struct probe_trace_arg *arg)
{
	return arg->string ? sizeof(u32) : arg->block_size ?: arg->size;
}

/* Returns whether @arg is converted between the kernel's record and the recording. */
static inline bool probe_trace_arg__is_converted(const struct probe_trace_arg *arg)
{
	return arg->form && !value_form__field_type(arg->form);
}

/* Appends a dereference of the current value to @fetch. Returns false if it has too many loads. */
bool probe_fetch__load(struct probe_fetch *fetch);
bool probe_fetch__equal(const struct probe_fetch *a, const struct probe_fetch *b);
/*
 * Appends " NAME=FETCH:TYPE" to @line, a probe definition for tracefs. For a uprobe, @site_offset
 * is the site's offset in its file.
 */
int probe_fetch__print(const struct probe_fetch *fetch, const struct probe_trace_arg *arg,
		       u64 site_offset, struct buf *line, struct error *err);

#endif
