/* SPDX-License-Identifier: GPL-2.0-only */
/* Parses one ARG of a probe: [NAME=]EXPR[:TYPE][@user]. */
#ifndef UTIL_SPEC_PROBE_ARG_H
#define UTIL_SPEC_PROBE_ARG_H

#include "util/base/arena.h"
#include "util/base/error.h"
#include "util/base/vec.h"
#include "util/spec/value-form.h"

#define PROBE_ARGS_MAX	    32
#define PROBE_ARG_STEPS_MAX 8
#define PROBE_ARG_NAME_MAX  32 /* the kernel's limit */

enum probe_arg_kind {
	PROBE_ARG_VARIABLE,
	PROBE_ARG_REGISTER, /* %REG */
	PROBE_ARG_RETVAL,   /* $retval */
	PROBE_ARG_NUMBERED, /* $argN */
	PROBE_ARG_CONSTANT, /* a number; allowed only as a LENGTH */
	PROBE_ARG_PARAMS,   /* $params */
	PROBE_ARG_VARS,	    /* $vars */
};

/* One step of an expression: ->MEMBER, .MEMBER or [INDEX]. */
struct probe_arg_step {
	const char *member; /* NULL for an index */
	bool arrow;
	s32 index;
};

/* An ARG's TYPE. A format or size of 0 is taken from the variable's own type. */
struct probe_arg_type {
	char format; /* 'u', 's', 'x' or PROBE_FORMAT_STRING */
	u8 size;     /* in bytes */
	enum value_form form;
};

#define PROBE_FORMAT_STRING '"'

struct perf_probe_arg {
	const char *text;		     /* the whole ARG, as the user wrote it */
	const char *name;		     /* NULL without NAME= */
	const char *var;		     /* name of the variable or register, without $ or % */
	const struct perf_probe_arg *length; /* the LENGTH of :string(LENGTH), or NULL */
	struct probe_arg_step steps[PROBE_ARG_STEPS_MAX];
	u32 nr_steps;
	u32 number; /* the N of $argN, counted from 1; or a constant's value */
	enum probe_arg_kind kind;
	struct probe_arg_type type;
	bool user;
};

/* Parses @text into @arg. The strings of @arg are allocated in @arena. */
int perf_probe_arg__parse(struct perf_probe_arg *arg, const char *text, struct arena *arena,
			  struct error *err);

#endif
