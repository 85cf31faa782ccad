// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/put.h"
#include "util/print/script-format.h"

/* Past this, the texts of all stacks are forgotten. */
#define PLACE_TEXTS_LIMIT (32 * MiB)
#define USUAL_PLACE_SIZE  768

struct place_text {
	size_t len;
	char text[];
};

const char *script__srcline(const struct script *script, struct frame *frame)
{
	const char *srcline = frames__srcline(&script->analysis->stacks.frames, frame);

	script->out->failed |= !srcline;
	return srcline ?: "";
}

void script__add_callchain(struct script *script, u32 fields, const struct stack *stack)
{
	u32 style = fields & (FIELDS_OF_PLACE | FIELD_SRCLINE);
	struct buf *out = script->out;

	for (u32 i = 0; i < stack->depth; i++) {
		struct memo *memo = &stack->frames[i]->memo;
		size_t start = out->len;

		if (memo->text && memo->style == style) {
			put__bytes(out, memo->text, memo->len);
			continue;
		}
		script->format->frame(script, fields, stack->frames[i]);
		if (!memo->text && !out->failed)
			*memo = (struct memo){ arena__copy(&script->frame_memos, out->data + start,
							   out->len - start),
					       out->len - start, style };
	}
}

static void keep_place(struct script *script, struct fingerprint print, const char *text,
		       size_t len)
{
	struct place_text *kept;

	if (script->place_texts.size > PLACE_TEXTS_LIMIT) {
		fingerprint_cache__exit(&script->places);
		arena__exit(&script->place_texts);
	}
	kept = arena__alloc(&script->place_texts, sizeof(*kept) + len);
	if (!kept)
		return;
	kept->len = len;
	memcpy(kept->text, text, len);
	fingerprint_cache__add(&script->places, print, kept);
}

void script__add_place(struct script *script, const struct script_event *event)
{
	struct buf *out = script->out;
	const struct place_text *kept;
	struct fingerprint print;
	size_t start = out->len;
	struct stack stack;

	if (!(event->fields & FIELD_IP))
		return;
	out->failed |= analysis__fingerprint(script->analysis, &print) != 0;
	kept = fingerprint_cache__find(&script->places, print);
	if (kept) {
		put__bytes(out, kept->text, kept->len);
	} else if (analysis__stack(script->analysis, &stack)) {
		out->failed = true;
	} else {
		script->format->place(script, event, &stack);
		if (!out->failed)
			keep_place(script, print, out->data + start, out->len - start);
	}
}

static void add_head(struct script *script, struct script_event *event)
{
	const struct sample *sample = script->analysis->sample;
	const char *comm = script->analysis->thread->comm;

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

static void add_sample(struct script *script)
{
	struct analysis *analysis = script->analysis;
	struct script_event *event = &script->events[analysis->sample->event->index];

	if (!event->fields || !filter__keeps_thread(analysis->filter, analysis->thread))
		return;
	add_head(script, event);
	script->format->rest(script, event);
}

static int prepare_events(struct script *script, struct error *err)
{
	const struct data_events *events = &script->analysis->reader->events;
	bool callchains = script->analysis->stacks.conf.callchains, tracepoint_callchains = false;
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
	struct analysis *analysis = script->analysis;
	int ret;

	while ((ret = analysis__next(analysis, err)) > 0) {
		/* A live recorder may take its time over the next round. */
		bool may_wait = !analysis->reader->file_size && feed__is_drained(&analysis->feed);

		add_sample(script);
		ret = may_wait ? output__flush(out, err) : output__step(out, err);
		if (ret)
			break;
	}
	return ret;
}

int script__print(struct analysis *analysis, const struct script_conf *conf, struct output *out,
		  struct error *err)
{
	size_t nr = analysis->reader->events.list.nr;
	struct script script = {
		.analysis = analysis,
		.conf = conf,
		.format = conf->json ? &script_json : &script_text,
		.out = &out->buf,
		.events = calloc(nr, sizeof(*script.events)),
	};
	int ret;

	if (!script.events)
		return error__nomem(err);
	analysis->lookahead.cache = &script.places;
	analysis->lookahead.value_size = USUAL_PLACE_SIZE;
	ret = prepare_events(&script, err) ?: print_samples(&script, out, err);
	for (size_t i = 0; i < nr; i++) {
		buf__exit(&script.events[i].name);
		buf__exit(&script.events[i].head);
	}
	free(script.events);
	arena__exit(&script.frame_memos);
	analysis->lookahead.cache = NULL;
	fingerprint_cache__exit(&script.places);
	arena__exit(&script.place_texts);
	return ret;
}

u64 script__frame_address(const struct frame *frame)
{
	const struct dso *dso = frame->function->dso;

	return dso && dso__in_kernel(dso) ? frame->mapped + dso->base : frame->mapped;
}
