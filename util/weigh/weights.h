/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Determines the weight of each event's samples, and its unit.
 *
 * perf.data does not store the unit of a period. Except for clock events, we therefore look for a
 * field that has equalled the period in every sample, and take the unit from that field's name.
 */
#ifndef UTIL_WEIGH_WEIGHTS_H
#define UTIL_WEIGH_WEIGHTS_H

#include "util/base/error.h"
#include "util/data/payload.h"
#include "util/weigh/unit.h"

/* A numeric value that the user names: [EVENT.]FIELD, or "period". A zeroed struct names none. */
struct quantity {
	const char *name;
	const struct tep_format_field **fields; /* by event index; NULL for "period" */
};

struct event_weight {
	u64 rivals; /* a bit for each of the first 64 fields that has always equalled the period */
	bool seen;
	bool weighed; /* some period was not 1 */
};

struct weights {
	struct quantity chosen;
	struct event_weight *events;
};

/* Returns the field @name, written as [EVENT.]FIELD, in the format of @event, or NULL. */
const struct tep_format_field *data_event__find_field(const struct data_event *event,
						      const char *name);
/* Appends the field names of @events to @list, once each. @only_numbers skips the other types. */
void data_events__list_fields(const struct data_events *events, bool only_numbers,
			      struct buf *list);

/* Looks up the numeric field @name in @events. Call quantity__exit() even if this fails. */
int quantity__init(struct quantity *quantity, const char *name, const struct data_events *events,
		   struct error *err);
/*
 * Reads @quantity into @value, sign-extended if signed. Returns false if @sample lacks the field.
 */
bool quantity__read(const struct quantity *quantity, const struct sample *sample, u64 *value);
bool quantity__is_signed(const struct quantity *quantity, const struct data_event *event);
void quantity__exit(struct quantity *quantity);

/* @field is the argument of --weight, or NULL. Call weights__exit() even if this fails. */
int weights__init(struct weights *weights, const char *field, const struct data_events *events,
		  struct error *err);
/* The slow path of weights__apply(). */
bool weights__look(struct weights *weights, struct sample *sample);
void weights__exit(struct weights *weights);

/*
 * Replaces the period of @sample with its --weight field, if one was chosen. Returns false if
 * @sample lacks that field. Also tracks which fields equal the period.
 */
static inline bool weights__apply(struct weights *weights, struct sample *sample)
{
	return likely(!weights->chosen.fields && !weights->events[sample->event->index].rivals) ||
	       weights__look(weights, sample);
}

/*
 * The functions below infer their result from the samples seen so far. weights__field() returns the
 * field that weighs the samples of @event, or NULL if no field does.
 */
const struct tep_format_field *weights__field(const struct weights *weights,
					      const struct data_event *event);
enum unit weights__unit_of_field(const struct weights *weights, const struct data_event *event,
				 const struct tep_format_field *field);
enum unit weights__unit_of(const struct weights *weights, const struct quantity *quantity,
			   const struct data_event *event);

static inline enum unit weights__unit(const struct weights *weights, const struct data_event *event)
{
	return weights__unit_of(weights, &weights->chosen, event);
}

/* Returns whether @sample ends a slow call or an off-CPU interval, and sets @duration, in ns. */
bool weights__duration(const struct weights *weights, const struct sample *sample, u64 *duration);

/* Returns whether @event samples a counter or clock, rather than reporting single occurrences. */
bool data_event__is_sampled(const struct data_event *event);
bool data_event__is_off_cpu(const struct data_event *event);

#endif
