// SPDX-License-Identifier: GPL-2.0-only
#include "util/weigh/weights.h"

#include "util/base/text.h"

#define RIVALS_MAX 64

/* Returns whether @name is the full name of @event, or the part after its colon. */
static bool is_named(const struct data_event *event, const char *name, size_t len)
{
	const char *colon = strchr(event->name, ':'), *bare = colon ? colon + 1 : event->name;

	return (strlen(event->name) == len && memcmp(event->name, name, len) == 0) ||
	       (strlen(bare) == len && memcmp(bare, name, len) == 0);
}

const struct tep_format_field *data_event__find_field(const struct data_event *event,
						      const char *name)
{
	const char *dot = strrchr(name, '.');
	const struct tep_format_field *field;

	if (!event->format)
		return NULL;
	/* A member of a nested struct may have a dot in its name. */
	field = tep_find_any_field(event->format, name);
	if (!field && dot && is_named(event, name, dot - name))
		field = tep_find_any_field(event->format, dot + 1);
	return field;
}

static const struct tep_format_field *first_field(const struct data_event *event)
{
	return event->format ? event->format->format.fields : NULL;
}

void data_events__list_fields(const struct data_events *events, bool only_numbers, struct buf *list)
{
	struct hash_map seen = {};

	vec__for_each(event, &events->list) {
		for (const struct tep_format_field *field = first_field(*event); field;
		     field = field->next) {
			bool added = false;

			if (!only_numbers ||
			    (field__is_number(field) && !text__after(field->name, "__probe_")))
				hash_map__findnew(&seen, field->name, strlen(field->name), 0,
						  &added);
			if (added)
				buf__add_item(list, field->name);
		}
	}
	hash_map__exit(&seen);
}

int quantity__init(struct quantity *quantity, const char *name, const struct data_events *events,
		   struct error *err)
{
	bool named = false, numbered = false;
	struct buf list = {};

	*quantity = (struct quantity){ name, calloc(events->list.nr, sizeof(*quantity->fields)) };
	if (!quantity->fields)
		return error__nomem(err);
	vec__for_each(event, &events->list) {
		const struct tep_format_field *field = data_event__find_field(*event, name);

		named |= field != NULL;
		if (field && field__is_number(field)) {
			quantity->fields[(*event)->index] = field;
			numbered = true;
		}
	}
	if (numbered)
		return 0;
	quantity__exit(quantity);
	if (strcmp(name, "period") == 0)
		return 0;
	buf__add_item(&list, "period");
	data_events__list_fields(events, true, &list);
	error__set(err, EINVAL,
		   named ? "the field %s is not a number" : "no event has a field '%s'", name);
	error__hint(err, "the numbers are %s", buf__text(&list));
	buf__exit(&list);
	return error__code(err);
}

static bool read_field(const struct tep_format_field *field, const struct sample *sample,
		       u64 *value)
{
	struct field_bytes bytes;

	if (!field || !payload__field(sample, field, &bytes))
		return false;
	*value = payload__number(bytes.data, bytes.len, field->flags & TEP_FIELD_IS_SIGNED);
	return true;
}

bool quantity__read(const struct quantity *quantity, const struct sample *sample, u64 *value)
{
	*value = sample->period;
	return !quantity->fields ||
	       read_field(quantity->fields[sample->event->index], sample, value);
}

bool quantity__is_signed(const struct quantity *quantity, const struct data_event *event)
{
	const struct tep_format_field *field =
		quantity->fields ? quantity->fields[event->index] : NULL;

	return field && (field->flags & TEP_FIELD_IS_SIGNED);
}

void quantity__exit(struct quantity *quantity)
{
	free(quantity->fields);
	quantity->fields = NULL;
}

int weights__init(struct weights *weights, const char *field, const struct data_events *events,
		  struct error *err)
{
	*weights = (struct weights){ .events = calloc(events->list.nr, sizeof(*weights->events)) };
	if (!weights->events)
		return error__nomem(err);
	vec__for_each(event, &events->list) {
		const struct tep_format_field *pos = first_field(*event);

		for (int i = 0; pos && i < RIVALS_MAX; pos = pos->next, i++)
			weights->events[(*event)->index].rivals |= (u64)field__is_number(pos) << i;
	}
	if (field && quantity__init(&weights->chosen, field, events, err))
		return error__prefix(err, "--weight");
	return 0;
}

/* A negative value has a weight of 0, as it does when record makes the field the period. */
static bool read_weight(const struct tep_format_field *field, const struct sample *sample,
			u64 *weight)
{
	if (!read_field(field, sample, weight))
		return false;
	if ((field->flags & TEP_FIELD_IS_SIGNED) && (s64)*weight < 0)
		*weight = 0;
	return true;
}

bool weights__look(struct weights *weights, struct sample *sample)
{
	struct event_weight *own = &weights->events[sample->event->index];
	const struct tep_format_field *field = first_field(sample->event);
	u64 value;

	own->seen = true;
	own->weighed |= sample->period != 1;
	for (u64 bit = 1; bit && bit <= own->rivals; bit <<= 1, field = field->next) {
		if ((own->rivals & bit) &&
		    (!read_weight(field, sample, &value) || value != sample->period))
			own->rivals &= ~bit;
	}
	return !weights->chosen.fields ||
	       read_weight(weights->chosen.fields[sample->event->index], sample, &sample->period);
}

void weights__exit(struct weights *weights)
{
	quantity__exit(&weights->chosen);
	free(weights->events);
}

/*
 * The weight fields of scheduler tracepoints and --slower-than are in nanoseconds, though their
 * names do not say so. In a BPF program's own output, the same names could be in any unit.
 */
static enum unit unit_of_period(const struct tep_format_field *field)
{
	static const char *const times[] = { "duration", "runtime", "delay" };

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		if (strcmp(field->name, times[i]) == 0 &&
		    strcmp(field->event->system, "bpf_output") != 0)
			return UNIT_NS;
	}
	return unit__of_name(field->name);
}

/* Returns the field that equals the period, or NULL. Of several, prefers the first with a unit. */
static const struct tep_format_field *find_period(const struct weights *weights,
						  const struct data_event *event)
{
	const struct event_weight *own = &weights->events[event->index];
	const struct tep_format_field *field = first_field(event), *found = NULL;

	/*
	 * With no samples, assume "duration", so that the unit matches recordings with slow calls.
	 */
	if (!own->seen && own->rivals) {
		found = tep_find_field(event->format, "duration");
		return found && field__is_number(found) ? found : NULL;
	}
	/* With -c or -F, a period is a number of hits. */
	if (!own->weighed || event->attr.freq || event->attr.sample_period > 1)
		return NULL;
	for (u64 bit = 1; bit && bit <= own->rivals; bit <<= 1, field = field->next) {
		if ((own->rivals & bit) &&
		    (!found || (!unit_of_period(found) && unit_of_period(field))))
			found = field;
	}
	return found;
}

const struct tep_format_field *weights__field(const struct weights *weights,
					      const struct data_event *event)
{
	return weights->chosen.fields ? weights->chosen.fields[event->index] :
					find_period(weights, event);
}

enum unit weights__unit_of_field(const struct weights *weights, const struct data_event *event,
				 const struct tep_format_field *field)
{
	return field == find_period(weights, event) ? unit_of_period(field) :
						      unit__of_name(field->name);
}

enum unit weights__unit_of(const struct weights *weights, const struct quantity *quantity,
			   const struct data_event *event)
{
	const struct tep_format_field *field =
		quantity->fields ? quantity->fields[event->index] : find_period(weights, event);

	if (field)
		return weights__unit_of_field(weights, event, field);
	return data_event__is_software(event, PERF_COUNT_SW_CPU_CLOCK) ||
			       data_event__is_software(event, PERF_COUNT_SW_TASK_CLOCK) ||
			       data_event__is_off_cpu(event) ?
		       UNIT_NS :
		       UNIT_NONE;
}

bool weights__duration(const struct weights *weights, const struct sample *sample, u64 *duration)
{
	const struct tep_format_field *field = find_period(weights, sample->event);

	if (field && strcmp(field->name, "duration") == 0 && unit_of_period(field) == UNIT_NS)
		return read_weight(field, sample, duration);
	*duration = data_event__is_off_cpu(sample->event) ? sample->period : 0;
	return data_event__is_off_cpu(sample->event);
}

bool data_event__is_sampled(const struct data_event *event)
{
	return event->attr.type != PERF_TYPE_TRACEPOINT &&
	       event->attr.type != PERF_TYPE_BREAKPOINT &&
	       !data_event__is_software(event, PERF_COUNT_SW_BPF_OUTPUT);
}

bool data_event__is_off_cpu(const struct data_event *event)
{
	return data_event__is_software(event, PERF_COUNT_SW_BPF_OUTPUT) &&
	       text__after(event->name, "offcpu-time");
}
