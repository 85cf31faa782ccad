// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/put.h"
#include "util/print/script-format.h"

/* For the text of whole stacks. Past this, further stacks are put together frame by frame. */
#define STACK_MEMO_LIMIT (16 * MiB)

const char *script__srcline(const struct script *script, struct frame *frame)
{
	const char *srcline = frames__srcline(&script->session->stacks.frames, frame);

	script->out->failed |= !srcline;
	return srcline ?: "";
}

static bool recall(const struct memo *memo, u32 style, struct buf *out)
{
	if (!memo->text || memo->style != style)
		return false;
	put__bytes(out, memo->text, memo->len);
	return true;
}

/* Keeps what @out holds from @start on. */
static void remember(struct memo *memo, u32 style, struct arena *arena, const struct buf *out,
		     size_t start)
{
	if (!memo->text && !out->failed)
		*memo = (struct memo){ arena__copy(arena, out->data + start, out->len - start),
				       out->len - start, style };
}

void script__add_callchain(struct script *script, u32 fields, struct stack *stack)
{
	u32 style = fields & (FIELDS_OF_PLACE | FIELD_SRCLINE);
	struct buf *out = script->out;
	size_t stack_start = out->len;

	if (recall(&stack->memo, style, out))
		return;
	for (u32 i = 0; i < stack->depth; i++) {
		struct frame *frame = stack->frames[i];
		size_t start = out->len;

		if (recall(&frame->memo, style, out))
			continue;
		script->format->frame(script, fields, frame);
		remember(&frame->memo, style, &script->frame_memos, out, start);
	}
	if (stack->repeated && script->stack_memos.size < STACK_MEMO_LIMIT)
		remember(&stack->memo, style, &script->stack_memos, out, stack_start);
}

static void add_head(struct script *script, struct script_event *event)
{
	const struct sample *sample = &script->session->sample;
	const char *comm = script->session->thread->comm;

	if (event->head_of.comm != comm || event->head_of.pid != sample->pid ||
	    event->head_of.tid != sample->tid || event->head_of.cpu != sample->cpu) {
		event->head_of =
			(typeof(event->head_of)){ comm, sample->pid, sample->tid, sample->cpu };
		buf__truncate(&event->head, 0);
		script->format->head(script, event, &event->head);
		script->out->failed |= event->head.failed;
	}
	put__bytes(script->out, buf__text(&event->head), event->head.len);
}

static int add_sample(struct script *script, struct error *err)
{
	struct session *session = script->session;
	struct script_event *event = &script->events[session->sample.event->index];
	struct stack *stack = NULL;

	if (!event->fields || !filter__keeps_thread(session->filter, session->thread))
		return 0;
	if (event->fields & FIELD_IP) {
		stacks__trim(&session->stacks);
		stack = session__stack(session);
		if (!stack)
			return error__nomem(err);
	}
	add_head(script, event);
	script->format->rest(script, event, stack);
	return 0;
}

static int prepare_events(struct script *script, struct error *err)
{
	const struct data_events *events = &script->session->reader->events;
	bool callchains = script->session->stacks.conf.callchains, tracepoint_callchains = false;
	size_t longest = 0;

	vec__for_each(pos, &events->list) {
		longest = max(longest, strlen((*pos)->name));
		tracepoint_callchains |= callchains && (*pos)->attr.type == PERF_TYPE_TRACEPOINT &&
					 data_event__has(*pos, PERF_SAMPLE_CALLCHAIN);
	}
	vec__for_each(pos, &events->list) {
		struct script_event *event = &script->events[(*pos)->index];

		event->fields = script_fields__defaults(*pos, tracepoint_callchains) |
				script->format->more_defaults;
		if (script_fields__apply(&script->conf->fields, *pos, &event->fields, err))
			return error__code(err);
		event->callchain = callchains && (event->fields & FIELD_IP) &&
				   data_event__has(*pos, PERF_SAMPLE_CALLCHAIN);
		script->format->name(*pos, longest, &event->name);
		if (event->name.failed)
			return error__nomem(err);
	}
	return 0;
}

static int print_samples(struct script *script, struct output *out, struct error *err)
{
	struct session *session = script->session;
	int ret;

	while ((ret = session__next(session, err)) > 0) {
		/* A live recorder may take its time over the next round. */
		bool may_wait =
			!session->reader->file_size && session->order.next == session->order.ready;

		ret = add_sample(script, err) ?:
			      may_wait	      ? output__flush(out, err) :
						output__step(out, err);
		if (ret)
			break;
	}
	return ret;
}

int script__print(struct session *session, const struct script_conf *conf, struct output *out,
		  struct error *err)
{
	size_t nr = session->reader->events.list.nr;
	struct script script = {
		.session = session,
		.conf = conf,
		.format = conf->json ? &script_json : &script_text,
		.out = &out->buf,
		.events = calloc(nr, sizeof(*script.events)),
	};
	int ret;

	if (!script.events)
		return error__nomem(err);
	ret = prepare_events(&script, err) ?: print_samples(&script, out, err);
	for (size_t i = 0; i < nr; i++) {
		buf__exit(&script.events[i].name);
		buf__exit(&script.events[i].head);
	}
	free(script.events);
	arena__exit(&script.frame_memos);
	arena__exit(&script.stack_memos);
	return ret;
}

u64 script__frame_address(const struct frame *frame)
{
	const struct dso *dso = frame->function->dso;

	return dso && dso__in_kernel(dso) ? frame->mapped + dso->base : frame->mapped;
}
