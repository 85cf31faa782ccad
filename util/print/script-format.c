// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/script-format.h"

const char *script__srcline(const struct script *script, struct frame *frame)
{
	const char *srcline = frames__srcline(&script->analysis->stacks.frames, frame);

	script->out->failed |= !srcline;
	return srcline ?: "";
}

/* Appends the text in *@memo if it has the same fields, and otherwise calls @format. */
static inline void add_frame(struct script *script, u32 fields, struct frame *frame,
			     const struct memo **memo, script_frame_fn format)
{
	const u32 style = fields & (FIELDS_OF_PLACE | FIELD_SRCLINE);
	struct buf *out = script->out;
	const size_t start = out->len;

	if (likely(*memo && (*memo)->style == style)) {
		buf__add(out, (*memo)->text, (*memo)->len);
		return;
	}
	format(script, fields, frame);
	if (!*memo)
		*memo = memo__new(&script->analysis->stacks.frames.arena, out, start, style);
}

void script__add_own_frame(struct script *script, u32 fields, const struct stack *stack)
{
	add_frame(script, fields, stack->own, &stack->own->as_own, script->format->own_frame);
}

void script__add_callchain(struct script *script, u32 fields, const struct stack *stack)
{
	for (u32 i = 0; i < stack->depth; i++)
		add_frame(script, fields, stack->frames[i], &stack->frames[i]->as_caller,
			  script->format->frame);
}

void script__add_place(struct script *script, const struct script_event *event)
{
	struct analysis *analysis = script->analysis;
	struct stack stack;

	if (!(event->fields & FIELD_IP))
		return;
	if (stacks__resolve(&analysis->stacks, analysis->thread->maps, &analysis->sample, &stack)) {
		script->out->failed = true;
		return;
	}
	missing_names__add(&analysis->missing, &stack, 1);
	script->format->place(script, event, &stack);
}

u64 script__frame_address(const struct frame *frame)
{
	const struct dso *dso = frame->function->dso;

	return dso && dso__in_kernel(dso) ? frame->mapped + dso->base : frame->mapped;
}
