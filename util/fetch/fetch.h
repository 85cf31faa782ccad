/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * How to get an argument's value at one site. The kernel does so for the event's field and the
 * prologue for the program, both from this one description.
 */
#ifndef UTIL_FETCH_FETCH_H
#define UTIL_FETCH_FETCH_H

#include "util/base/buf.h"
#include "util/spec/probe-arg.h"

#define FETCH_LOADS_MAX	  (PROBE_ARG_STEPS_MAX + 3)
#define PROBE_C_TYPE_SIZE 80
/* The kernel's arrays have 64 elements at most, and all the fields of a probe 3 KiB. */
#define FETCH_BLOCK_MAX	    512
#define COUNTED_STRINGS_MAX 4

enum fetch_base {
	FETCH_MISSING, /* the compiler has kept no value here */
	FETCH_REGISTER,
	FETCH_CONSTANT,
	FETCH_ADDRESS, /* of a program's static variable, as its distance from the site */
};

/* Start from the base; for each load, add its offset and read from there; then add @addend. */
struct probe_fetch {
	enum fetch_base base;
	s64 value; /* the register's DWARF number, the constant or the distance */
	s64 loads[FETCH_LOADS_MAX];
	u32 nr_loads;
	s64 addend;		 /* only a string or a block has one in the end */
	u8 bit_offset, bit_size; /* of a bit field, within the argument's size */
	bool user;		 /* a kprobe's last load is from user memory */
};

/* The fields that a span fills in as it ends. */
enum span_field {
	SPAN_FIELD_NONE,
	SPAN_FIELD_RESULT,
	SPAN_FIELD_DURATION,
};

/* SPAN_RESULT_SIGNED of insn/span-abi.h. */
#define FETCH_RESULT_SIGNED 0x80

/* One field of an event. It is the same at all of the event's sites. */
struct probe_trace_arg {
	enum span_field at_end;
	char name[PROBE_ARG_NAME_MAX + 1];
	char type[8];			/* as it is recorded: "s32", "x64", "string" */
	char c_type[PROBE_C_TYPE_SIZE]; /* as declared, if known: "struct file *" */
	u8 size;     /* of what the program gets, before it is extended to 64 bits */
	u8 bit_size; /* 0 unless it is a bit field */
	bool is_signed;
	bool string;
	bool hidden;	/* the length of a counted string. These come in their strings' order */
	u16 block_size; /* the bytes that are recorded from the address that is fetched, or 0 */
	enum value_form form;
};

/* In the kernel's record, where the fields follow each other without padding. */
static inline u32 probe_trace_arg__room(const struct probe_trace_arg *arg)
{
	return arg->string ? sizeof(u32) : arg->block_size ?: arg->size;
}

/* Whether the recording has it in another form than the kernel's record. */
static inline bool probe_trace_arg__is_converted(const struct probe_trace_arg *arg)
{
	return arg->form && !value_form__field_type(arg->form);
}

/* Makes the value so far an address to read from. False if there are too many such. */
bool probe_fetch__load(struct probe_fetch *fetch);
bool probe_fetch__equal(const struct probe_fetch *a, const struct probe_fetch *b);
/* Adds " NAME=FETCH:TYPE" for a line in tracefs. @site_offset is a uprobe's, in its file. */
int probe_fetch__print(const struct probe_fetch *fetch, const struct probe_trace_arg *arg,
		       u64 site_offset, struct buf *line, struct error *err);

#endif
