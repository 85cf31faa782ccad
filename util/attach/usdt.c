// SPDX-License-Identifier: GPL-2.0-only
/*
 * Programs on USDT markers: usdt/. The kernel samples a marker like any uprobe. If a marker has an
 * operand that tracefs cannot fetch, the gate builds the same record and sends it instead.
 */
#include <string.h>

#include "util/attach/carrier.h"
#include "util/attach/usdt-maps.h"
#include "util/base/log.h"

/* All programs of an object share the maps of bpf_usdt_arg(), so only the first runs @step. */
static int set_up_maps(const struct source *source,
		       int (*step)(struct bpf_object *, const tevs_t *, struct error *),
		       struct error *err)
{
	tevs_t all = {};
	int ret = 0;

	vec__for_each(other, source->siblings) {
		if (other->ops != &usdt_source || other->program->left_out)
			continue;
		if (other < source && other->tevs.nr)
			return 0;
		vec__for_each(tev, &other->tevs) {
			if (!ret && vec__append(&all, *tev))
				ret = error__nomem(err);
		}
	}
	ret = ret ?: step(source->file->object, &all, err);
	vec__exit(&all);
	return ret;
}

static int usdt__describe(struct source *source, struct source_event *event,
			  struct probe_set *set __maybe_unused, struct error *err)
{
	struct gate_settings *settings = &event->gate.settings;
	const struct probe_trace_event *tev = event->tev;
	const char *filter = source->file->spec->filter;

	if (tev->unrecorded || !usdt_maps__needs_gate(tev)) {
		bpf_output__delete(event->output);
		event->output = NULL;
		return 0;
	}
	for (size_t i = 0; i < tev->args.nr; i++) {
		settings->marker_fields |= (u64)tev->args.items[i].size << 4 * i;
		settings->marker_bit_fields |= (u64) !!tev->args.items[i].bit_size << i;
	}
	settings->marker_entries = usdt_maps__entries(tev);
	if (filter && !(event->output->selection.filter =
				record_filter__new(filter, tev->format.data, err))) {
		error__prefix(err, "only the kernel can apply this --filter");
		if (!source->why_less && !(source->why_less = strdup(err->message)))
			return error__nomem(err);
	}
	return 0;
}

static int usdt__prepare(struct source *source, struct error *err)
{
	return set_up_maps(source, usdt_maps__size, err);
}

static u64 usdt__cookie(const struct source *source, const struct probe_trace_event *wanted)
{
	size_t index = 0;

	vec__for_each(other, source->siblings) {
		vec__for_each(tev, &other->tevs) {
			if (*tev == wanted)
				return usdt_maps__cookie(source->file->object, index);
			index += other->ops == &usdt_source && !other->program->left_out;
		}
	}
	return 0;
}

static int usdt__attach(const struct source *source, const struct attach_context *context,
			struct error *err)
{
	vec__for_each(event, &source->events) {
		const struct gate_settings *settings = &event->gate.settings;

		if (settings->marker_fields && !source__has(source, ADD_GATE))
			pr_warning(
				"%s:%s: the fields of indexed and thread-local operands are 0, since the program has no gate: %s",
				event->tev->group, event->tev->event,
				source->why_less ?: "out of memory");
		else if (settings->marker_sites &&
			 usdt_maps__fill_gate(settings->marker_sites, event->tev, err))
			return error__code(err);
	}
	return set_up_maps(source, usdt_maps__fill, err) ?: carrier__attach(source, context, err);
}

const struct source_ops usdt_source = {
	.prog_type = BPF_PROG_TYPE_KPROBE,
	.tasks = TASKS_ALL,
	.has_trace_events = true,
	.resolve = source__find_trace_events,
	.describe_sample = usdt__describe,
	.prepare = usdt__prepare,
	.cookie = usdt__cookie,
	.attach = usdt__attach,
};
