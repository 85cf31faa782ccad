// SPDX-License-Identifier: GPL-2.0-only
#include "util/print/script.h"

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/print/script-format.h"

static void add_head(struct script *script, const struct script_event *event)
{
	const struct sample *sample = &script->analysis->sample;
	const struct head_key key = { event, script->analysis->thread->comm, sample->pid,
				      sample->tid, sample->cpu };
	struct script_head *head = &script->heads[(u32)(sample->tid + sample->event->index) %
						  ARRAY_SIZE(script->heads)];

	if (memcmp(&head->key, &key, sizeof(key)) != 0) {
		head->key = key;
		buf__truncate(&head->text, 0);
		script->format->head(script, event, &head->text);
		script->out->failed |= head->text.failed;
	}
	buf__add(script->out, buf__text(&head->text), head->text.len);
}

static void add_sample(struct script *script)
{
	struct analysis *analysis = script->analysis;
	struct script_event *event = &script->events[analysis->sample.event->index];

	frames__trim(&analysis->stacks.frames);
	if (!event->fields || !analysis__keeps(analysis))
		return;
	add_head(script, event);
	script->format->rest(script, event);
}

static int prepare_events(struct script *script, struct error *err)
{
	const struct data_events *events = &script->analysis->reader->events;
	bool callchains = script->analysis->stacks.conf.callchains, tracepoint_callchains = false;
	size_t longest = 0;
	u32 all_fields = 0;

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
		all_fields |= event->fields;
	}
	/* Source lines are slow to find, so frames that have them are worth keeping. */
	if (!(all_fields & FIELD_SRCLINE))
		stacks__prefer_short_lived(&script->analysis->stacks, events);
	return 0;
}

/* Warns of new losses. Flushes the earlier lines first, since stderr may be the same terminal. */
static int tell_of_losses(struct script *script, struct error *err)
{
	const u64 lost = script->analysis->lost_records - script->losses_told;

	if (likely(!lost) || !script->conf->tell_of_losses)
		return 0;
	if (text_stream__flush(script->stream, err))
		return error__code(err);
	pr_warning("%" PRIu64 " sample%s lost here", lost, text__plural(lost));
	script->losses_told += lost;
	return 0;
}

static int catch_up(void *arg, struct error *err)
{
	struct script *script = arg;

	return tell_of_losses(script, err) ?: text_stream__flush(script->stream, err);
}

static int print_samples(struct script *script, struct error *err)
{
	struct analysis *analysis = script->analysis;
	int ret;

	/* On a pipe, flush before each read: the next round may be long in coming. */
	analysis->before_reading = analysis->reader->input.size ? NULL : catch_up;
	analysis->reading_arg = script;
	while ((ret = analysis__next(analysis, err)) > 0 && !(ret = tell_of_losses(script, err))) {
		add_sample(script);
		ret = text_stream__step(script->stream, err);
		if (ret)
			break;
	}
	analysis->before_reading = NULL;
	return ret;
}

int script__print(struct analysis *analysis, const struct script_conf *conf,
		  struct text_stream *out, struct error *err)
{
	size_t nr = analysis->reader->events.list.nr;
	struct script script = {
		.analysis = analysis,
		.conf = conf,
		.format = conf->json ? &script_json : &script_text,
		.stream = out,
		.out = &out->buf,
		.events = calloc(nr, sizeof(*script.events)),
	};
	int ret;

	if (!script.events)
		return error__nomem(err);
	ret = prepare_events(&script, err) ?: print_samples(&script, err);
	for (size_t i = 0; i < nr; i++)
		buf__exit(&script.events[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(script.heads); i++)
		buf__exit(&script.heads[i].text);
	free(script.events);
	return ret;
}
