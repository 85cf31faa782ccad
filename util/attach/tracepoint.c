// SPDX-License-Identifier: GPL-2.0-only
/*
 * Programs on tracepoints: SYS:EVENT and tp/. Their gates send a copy of the tracepoint's record,
 * which the recording presents as a sample of the tracepoint itself.
 */
#include <fnmatch.h>
#include <string.h>

#include "util/attach/carrier.h"
#include "util/event/trace-format.h"

/* The tracepoints that also pass perf a task (__perf_task()) or a count (__perf_count()). */
static const struct {
	const char *events;
	const char *task, *count; /* the fields that hold those values, or NULL */
} sched_events[] = {
	{ "sched_wak[ei][un][pg]", "pid", NULL },
	{ "sched_wakeup_new", "pid", NULL },
	{ "sched_stat_runtime", NULL, "runtime" },
	{ "sched_stat_*", "pid", "delay" },
};

static u32 offset_of(struct tep_event *event, const char *name)
{
	const struct tep_format_field *field = name ? tep_find_field(event, name) : NULL;

	return field ? field->offset : 0;
}

static void read_fields(struct tep_event *format, struct source_event *event)
{
	struct gate_settings *settings = &event->gate.settings;

	settings->record_size = sizeof(struct gate_header);
	for (const struct tep_format_field *field = format->format.fields; field;
	     field = field->next) {
		const bool relative = strstr(field->type, "__rel_loc");

		settings->record_size =
			max(settings->record_size, (__u64)field->offset + field->size);
		/* The data of dynamic arrays follows the fixed fields, in field order. */
		if (relative || strstr(field->type, "__data_loc")) {
			settings->last_loc = field->offset;
			settings->last_loc_base = relative ? field->offset + field->size : 0;
		}
	}
	if (strcmp(event->tev->group, "syscalls") == 0)
		event->output->place = PLACE_IN_USER_SPACE;
	for (size_t i = 0; i < ARRAY_SIZE(sched_events); i++) {
		if (strcmp(event->tev->group, "sched") != 0 ||
		    fnmatch(sched_events[i].events, event->tev->event, 0))
			continue;
		settings->task_field = offset_of(format, sched_events[i].task);
		event->output->selection.weight_offset = offset_of(format, sched_events[i].count);
		break;
	}
}

static int tracepoint__describe(struct source *source, struct source_event *event,
				struct probe_set *set __maybe_unused, struct error *err)
{
	const char *filter = source->file->spec->filter, *text = event->tev->format.data;
	struct trace_format format;
	int ret = trace_format__parse(&format, text, err);

	if (!ret)
		read_fields(format.event, event);
	trace_format__exit(&format);
	event->gate.settings.result = 1;
	if (!ret && filter && !source->program->spec.point.unrecorded &&
	    !(event->output->selection.filter = record_filter__new(filter, text, err)))
		ret = error__prefix(err, "only the kernel can apply this --filter");
	/* On failure, record without a gate. The kernel then checks and applies the filter. */
	if (ret && !source->why_less && !(source->why_less = strdup(err->message)))
		return error__nomem(err);
	return 0;
}

const struct source_ops tracepoint_source = {
	.prog_type = BPF_PROG_TYPE_TRACEPOINT,
	.tasks = TASKS_ALL,
	.has_trace_events = true,
	.resolve = source__find_trace_events,
	.describe_sample = tracepoint__describe,
	.attach = carrier__attach,
};
