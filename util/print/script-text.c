// SPDX-License-Identifier: GPL-2.0-only
/* script's text format. It matches the output of perf script 6.1, including the spacing. */
#include <ctype.h>

#include "util/base/put.h"
#include "util/print/escape.h"
#include "util/print/script-format.h"

#define COMM_WIDTH     16
#define BYTES_PER_LINE 8

static void add_name(const struct data_event *event, size_t longest, struct buf *out)
{
	put__repeat(out, ' ', longest - strlen(event->name));
	escape__terminal(out, event->name);
	put__text(out, ": ");
}

static void add_head(const struct script *script, const struct script_event *event, struct buf *out)
{
	const struct sample *sample = &script->analysis->sample;
	const char *comm = script->analysis->thread->comm;
	u32 ids = event->fields & (FIELD_PID | FIELD_TID);

	if (event->fields & FIELD_COMM) {
		put__repeat(out, ' ', event->callchain ? 0 : COMM_WIDTH - (long)strlen(comm));
		escape__terminal(out, comm);
		put__text(out, " ");
	}
	if (ids) {
		put__signed(out, ids & FIELD_PID ? sample->pid : sample->tid, 5, ' ');
		if (ids == (FIELD_PID | FIELD_TID)) {
			size_t end = out->len + strlen("/12345");

			put__text(out, "/");
			put__signed(out, sample->tid, 0, ' ');
			put__repeat(out, ' ', end - out->len);
		}
		put__text(out, " ");
	}
	if (event->fields & FIELD_CPU) {
		put__text(out, "[");
		put__signed(out, sample->cpu, 3, '0');
		put__text(out, "] ");
	}
}

static void add_time(struct buf *out, u64 time, bool nanoseconds)
{
	put__unsigned(out, time / NSEC_PER_SEC, 5, ' ');
	put__text(out, ".");
	if (nanoseconds)
		put__unsigned(out, time % NSEC_PER_SEC, 9, '0');
	else
		put__unsigned(out, time % NSEC_PER_SEC / 1000, 6, '0');
	put__text(out, ": ");
}

static void add_place(struct buf *out, u32 fields, const struct frame *frame)
{
	const struct function *function = frame->function;

	if (fields & FIELD_SYM) {
		put__text(out, " ");
		escape__terminal(out, function->name ?: "[unknown]");
		if (function->name && (fields & FIELD_SYMOFF)) {
			put__text(out, "+0x");
			put__hex(out, frame->offset, 0, ' ');
		}
	}
	if ((fields & FIELD_DSO) && !function->inlined) {
		put__text(out, " (");
		escape__terminal(out, function->dso ? function->dso->path : "[unknown]");
		put__text(out, ")");
	}
}

static void add_srcline(const struct script *script, u32 fields, struct frame *frame)
{
	if (!(fields & FIELD_SRCLINE) || !frame->function->dso)
		return;
	put__text(script->out, "\n  ");
	escape__terminal(script->out, script__srcline(script, frame));
}

static void add_own_frame(const struct script *script, u32 fields, struct frame *frame)
{
	add_place(script->out, fields, frame);
	add_srcline(script, fields, frame);
}

static void add_frame(const struct script *script, u32 fields, struct frame *frame)
{
	put__text(script->out, "\t");
	put__hex(script->out, script__frame_address(frame), 16, ' ');
	add_own_frame(script, fields, frame);
	put__text(script->out, frame->function->inlined ? " (inlined)\n" : "\n");
}

static void add_addr(const struct script *script, u32 fields)
{
	struct analysis *analysis = script->analysis;
	const struct sample *sample = &analysis->sample;
	const struct frame *frame;

	put__hex(script->out, sample->addr, 16, ' ');
	if (!data_event__counts_faults(sample->event))
		return;
	frame = frames__find(&analysis->stacks.frames, analysis->thread->maps,
			     (s64)sample->addr < 0 ? PERF_RECORD_MISC_KERNEL :
						     PERF_RECORD_MISC_USER,
			     sample->addr, true);
	if (frame)
		add_place(script->out, fields, frame);
	else
		script->out->failed = true;
}

/* Whether @data is printable text followed only by NULs, of which there is at least one. */
static bool is_padded_string(const u8 *data, size_t size)
{
	size_t len = strnlen((const char *)data, size);

	for (size_t i = 0; i < size; i++) {
		if (i < len ? !isprint(data[i]) : data[i])
			return false;
	}
	return len < size;
}

static void add_hex_dump(struct buf *out, const u8 *data, size_t size)
{
	put__text(out, "\n");
	for (size_t at = 0; at < size; at += BYTES_PER_LINE) {
		size_t len = min_t(size_t, (size - at), BYTES_PER_LINE);

		put__text(out, at ? "                  " : "      BPF output: ");
		put__hex(out, at, 4, '0');
		put__text(out, ":");
		for (size_t i = 0; i < len; i++) {
			put__text(out, " ");
			put__hex(out, data[at + i], 2, '0');
		}
		put__repeat(out, ' ', 3 * (BYTES_PER_LINE - len) + 2);
		for (size_t i = 0; i < BYTES_PER_LINE; i++)
			put__repeat(out,
				    i >= len		  ? ' ' :
				    isprint(data[at + i]) ? data[at + i] :
							    '.',
				    1);
		put__text(out, "\n");
	}
	if (size && is_padded_string(data, size))
		buf__printf(out, "      BPF string: \"%s\"\n", data);
}

static void add_stack(struct script *script, const struct script_event *event,
		      const struct stack *stack)
{
	struct buf *out = script->out;

	if (event->callchain) {
		put__text(out, "\n");
		script__add_callchain(script, event->fields, stack);
		return;
	}
	put__text(out, " ");
	put__hex(out, script->analysis->sample.ip, 16, ' ');
	script__add_own_frame(script, event->fields, stack);
}

static void add_rest(struct script *script, const struct script_event *event)
{
	static const char *const cpumodes[] = { "", "K", "U", "KUH", "G", "KGg", "UG", "KUHGg" };
	const struct sample *sample = &script->analysis->sample;
	struct buf *out = script->out;
	u32 fields = event->fields;

	if (fields & FIELD_MISC)
		buf__printf(out, "%-6s", cpumodes[sample->cpumode]);
	if (fields & FIELD_TIME)
		add_time(out, sample->time, script->conf->nanoseconds);
	if (fields & FIELD_PERIOD) {
		put__unsigned(out, sample->period, 10, ' ');
		put__text(out, " ");
	}
	if (fields & FIELD_EVENT)
		buf__add(out, event->name.data, event->name.len);
	if (fields & FIELD_TRACE) {
		size_t start = out->len;

		analysis__add_trace(script->analysis, out);
		escape__terminal_from(out, start);
	}
	if (fields & FIELD_ADDR)
		add_addr(script, fields);
	script__add_place(script, event);
	if (fields & FIELD_BPF_OUTPUT)
		add_hex_dump(out, sample->raw, sample->raw_size);
	put__text(out, "\n");
}

const struct script_format script_text = {
	.name = add_name,
	.head = add_head,
	.rest = add_rest,
	.place = add_stack,
	.own_frame = add_own_frame,
	.frame = add_frame,
};
