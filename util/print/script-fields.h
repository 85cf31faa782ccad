/* SPDX-License-Identifier: GPL-2.0-only */
/* What script -F chooses. */
#ifndef UTIL_PRINT_SCRIPT_FIELDS_H
#define UTIL_PRINT_SCRIPT_FIELDS_H

#include "util/base/error.h"
#include "util/data/events.h"

enum script_field {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_MISC = 1 << 4,
	FIELD_TIME = 1 << 5,
	FIELD_PERIOD = 1 << 6,
	FIELD_EVENT = 1 << 7,
	FIELD_TRACE = 1 << 8,
	FIELD_ADDR = 1 << 9,
	FIELD_IP = 1 << 10,
	FIELD_SYM = 1 << 11,
	FIELD_SYMOFF = 1 << 12,
	FIELD_DSO = 1 << 13,
	FIELD_SRCLINE = 1 << 14,
	FIELD_BPF_OUTPUT = 1 << 15,
};

/* Where a sample is. None of it is shown without FIELD_IP. */
#define FIELDS_OF_PLACE (FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)

struct field_choice {
	bool replaces; /* the defaults */
	u32 added;
	u32 removed;
};

/* All zeroes chooses the defaults. */
struct script_fields {
	struct field_choice by_type[PERF_TYPE_MAX + 1]; /* the last is for all other types */
};

/* Takes [TYPE:]FIELD,... or [TYPE:]+FIELD,-FIELD,... */
int script_fields__parse(struct script_fields *fields, const char *text, struct error *err);

/* perf's choice. It shows where a tracepoint was hit only if the tracepoints have callchains. */
u32 script_fields__defaults(const struct data_event *event, bool tracepoint_callchains);

/* Changes *@chosen from the defaults. Fails if @event lacks a field that was asked for by name. */
int script_fields__apply(const struct script_fields *fields, const struct data_event *event,
			 u32 *chosen, struct error *err);

struct script_conf {
	struct script_fields fields;
	bool nanoseconds;
	bool json;
	bool tell_of_losses; /* each gets a warning, in its place among the lines */
};

#endif
