/* SPDX-License-Identifier: GPL-2.0-only */
/* What script's two formats, perf's text and JSON, provide and share. */
#ifndef UTIL_PRINT_SCRIPT_FORMAT_H
#define UTIL_PRINT_SCRIPT_FORMAT_H

#include "util/analyze/analysis.h"
#include "util/print/script-fields.h"

struct script_event {
	u32 fields;
	bool callchain;	 /* is shown, in the place of the sample's own address */
	struct buf name; /* as the format prints it */
};

/* It has no padding. */
struct head_key {
	const struct script_event *event;
	const char *comm;
	s32 pid;
	s32 tid;
	s64 cpu;
};

/* The start of a line, which the next sample of the same thread is likely to share. */
struct script_head {
	struct head_key key;
	struct buf text;
};

struct script {
	struct analysis *analysis;
	const struct script_conf *conf;
	const struct script_format *format;
	struct text_stream *stream;
	struct buf *out; /* of @stream */
	u64 losses_told;
	struct script_event *events;
	struct arena frame_memos;
	struct script_head heads[256];
};

typedef void (*script_frame_fn)(const struct script *script, u32 fields, struct frame *frame);

/* Each adds to @out. Running out of memory fails that buf. */
struct script_format {
	u32 more_defaults;
	void (*name)(const struct data_event *event, size_t longest, struct buf *out);
	void (*head)(const struct script *script, const struct script_event *event,
		     struct buf *out);
	/* All that follows the head. It calls script__add_place(). */
	void (*rest)(struct script *script, const struct script_event *event);
	/* Where the sample is. It calls script__add_own_frame() and script__add_callchain(). */
	void (*place)(struct script *script, const struct script_event *event,
		      const struct stack *stack);
	/* What follows the sample's own address, and one frame of a callchain. */
	script_frame_fn own_frame;
	script_frame_fn frame;
};

extern const struct script_format script_text, script_json;

void script__add_place(struct script *script, const struct script_event *event);
/* These call the format, or add what it gave the last time. */
void script__add_own_frame(struct script *script, u32 fields, const struct stack *stack);
void script__add_callchain(struct script *script, u32 fields, const struct stack *stack);

/* Gives "", and fails @script->out, when out of memory. */
const char *script__srcline(const struct script *script, struct frame *frame);
/* The address that perf shows in a callchain. */
u64 script__frame_address(const struct frame *frame);

/*
 * Adds each field of the current sample as a member of a JSON object, with its comma. A name that
 * is among @taken, which may be NULL, gets a "_" after it.
 */
void script_json__add_fields(struct buf *out, struct analysis *analysis, const char *const *taken);

#endif
