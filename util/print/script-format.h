/* SPDX-License-Identifier: GPL-2.0-only */
/* The interface of script's two formats, perf's text and JSON, and the code that they share. */
#ifndef UTIL_PRINT_SCRIPT_FORMAT_H
#define UTIL_PRINT_SCRIPT_FORMAT_H

#include "util/analyze/analysis.h"
#include "util/print/script-fields.h"

struct script_event {
	u32 fields;
	bool callchain;	 /* show the callchain instead of the sample's ip */
	struct buf name; /* the event's name, already formatted */
};

/* Compared with memcmp(), so it must have no padding. */
struct head_key {
	const struct script_event *event;
	const char *comm;
	s32 pid;
	s32 tid;
	s64 cpu;
};

/* The cached start of a line. The thread's next sample is likely to start the same way. */
struct script_head {
	struct head_key key;
	struct buf text;
};

struct script {
	struct analysis *analysis;
	const struct script_conf *conf;
	const struct script_format *format;
	struct text_stream *stream;
	struct buf *out; /* @stream's buffer */
	u64 losses_told;
	struct script_event *events;
	struct script_head heads[256];
};

typedef void (*script_frame_fn)(const struct script *script, u32 fields, struct frame *frame);

/* Each callback appends to @out or @script->out, and marks it failed when out of memory. */
struct script_format {
	u32 more_defaults;
	void (*name)(const struct data_event *event, size_t longest, struct buf *out);
	void (*head)(const struct script *script, const struct script_event *event,
		     struct buf *out);
	/* Prints all that follows the head. Must call script__add_place(). */
	void (*rest)(struct script *script, const struct script_event *event);
	/* Prints the location, with script__add_own_frame() and script__add_callchain(). */
	void (*place)(struct script *script, const struct script_event *event,
		      const struct stack *stack);
	/* @own_frame prints what follows the sample's ip. @frame prints one callchain entry. */
	script_frame_fn own_frame;
	script_frame_fn frame;
};

extern const struct script_format script_text, script_json;

void script__add_place(struct script *script, const struct script_event *event);
/* These format each frame with the format's callback, or reuse the text cached in the frame. */
void script__add_own_frame(struct script *script, u32 fields, const struct stack *stack);
void script__add_callchain(struct script *script, u32 fields, const struct stack *stack);

/* Returns @frame's source line. When out of memory, returns "" and marks @script->out failed. */
const char *script__srcline(const struct script *script, struct frame *frame);
/* Returns the address that perf shows for @frame in a callchain. */
u64 script__frame_address(const struct frame *frame);

/*
 * Appends each field of the current sample as a JSON member, with its comma. A name that is in
 * @taken gets a "_" suffix. @taken is a NULL-terminated array, or NULL.
 */
void script_json__add_fields(struct buf *out, struct analysis *analysis, const char *const *taken);

#endif
