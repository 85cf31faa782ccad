/* SPDX-License-Identifier: GPL-2.0-only */
/* script -F: selects the fields that are printed. */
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

/* The fields that show a sample's location. None of them is shown without FIELD_IP. */
#define FIELDS_OF_PLACE (FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)

struct field_choice {
	bool replaces; /* start from no fields instead of the defaults */
	u32 added;
	u32 removed;
};

/* A zeroed struct selects the default fields. */
struct script_fields {
	struct field_choice by_type[PERF_TYPE_MAX + 1]; /* the last is for all other types */
};

/* Parses @text, which is [TYPE:]FIELD,... or [TYPE:]+FIELD,-FIELD,... */
int script_fields__parse(struct script_fields *fields, const char *text, struct error *err);

/*
 * Returns perf's default fields for @event. For a tracepoint, they include the location only if
 * @tracepoint_callchains is set.
 */
u32 script_fields__defaults(const struct data_event *event, bool tracepoint_callchains);

/*
 * Applies @fields to *@chosen, which must hold the defaults. Drops the fields that @event lacks,
 * and fails if the user asked for one of those by name.
 */
int script_fields__apply(const struct script_fields *fields, const struct data_event *event,
			 u32 *chosen, struct error *err);

struct script_conf {
	struct script_fields fields;
	bool nanoseconds;
	bool json;
	bool tell_of_losses; /* warn of each loss at its position among the lines */
};

#endif
