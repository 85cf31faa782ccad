/* SPDX-License-Identifier: GPL-2.0-only */
/* What script.c shares with its two formats, perf's text and JSON. */
#ifndef UTIL_PRINT_SCRIPT_FORMAT_H
#define UTIL_PRINT_SCRIPT_FORMAT_H

#include "util/print/script.h"

struct script_event {
	u32 fields;
	bool callchain;	 /* is shown, in the place of the sample's own address */
	struct buf name; /* as the format prints it */

	/* The start of a line, for the thread and CPU of this event's last sample. */
	struct buf head;
	struct {
		const char *comm;
		s32 pid, tid, cpu;
	} head_of;
};

struct script {
	struct analysis *analysis;
	const struct script_conf *conf;
	const struct script_format *format;
	struct buf *out;
	struct script_event *events;
	struct arena frame_memos;
	struct fingerprint_cache places; /* the text of each stack */
	struct arena place_texts;
};

/* Each adds to @out. Running out of memory fails that buf. */
struct script_format {
	u32 more_defaults;
	void (*name)(const struct data_event *event, size_t longest, struct buf *out);
	void (*head)(const struct script *script, const struct script_event *event,
		     struct buf *out);
	/* All that follows the head. It calls script__add_place(). */
	void (*rest)(struct script *script, const struct script_event *event);
	/* Where the sample is. It calls script__add_callchain(). */
	void (*place)(struct script *script, const struct script_event *event,
		      const struct stack *stack);
	/* One frame of a callchain. */
	void (*frame)(const struct script *script, u32 fields, struct frame *frame);
};

extern const struct script_format script_text, script_json;

/* These call the format, or add what it gave the last time. */
void script__add_place(struct script *script, const struct script_event *event);
void script__add_callchain(struct script *script, u32 fields, const struct stack *stack);

/* Gives "", and fails the output, when out of memory. */
const char *script__srcline(const struct script *script, struct frame *frame);
/* The address that perf shows in a callchain. */
u64 script__frame_address(const struct frame *frame);

#endif
