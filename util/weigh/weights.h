/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the samples of each event weigh, and in which unit.
 *
 * perf.data has no place for the unit of a period. So a period that is not a clock's is taken to be
 * the field that it has equalled in every sample, and that field's name gives the unit.
 */
#ifndef UTIL_WEIGH_WEIGHTS_H
#define UTIL_WEIGH_WEIGHTS_H

#include "util/base/error.h"
#include "util/data/payload.h"
#include "util/weigh/unit.h"

/* A number that the user has named: [EVENT.]FIELD, or "period". All zeroes is none. */
struct quantity {
	const char *name;
	const struct tep_format_field **fields; /* by event; NULL for the period */
};

struct event_weight {
	u64 rivals; /* a bit for each of the first fields that has always equalled the period */
	bool seen;
	bool weighed; /* some period was not 1 */
};

struct weights {
	struct quantity chosen;
	struct event_weight *events;
};

/* Finds [EVENT.]FIELD in the format of @event, or returns NULL. */
const struct tep_format_field *data_event__find_field(const struct data_event *event,
						      const char *name);
/* Adds the names of the events' fields to a list, once each. */
void data_events__list_fields(const struct data_events *events, bool only_numbers,
			      struct buf *list);

/* Call quantity__exit() whatever the result. */
int quantity__init(struct quantity *quantity, const char *name, const struct data_events *events,
		   struct error *err);
/* False if @sample has no such number. A signed one is extended to 64 bits. */
bool quantity__read(const struct quantity *quantity, const struct sample *sample, u64 *value);
bool quantity__is_signed(const struct quantity *quantity, const struct data_event *event);
void quantity__exit(struct quantity *quantity);

/* @field is that of --weight, or NULL. Call weights__exit() whatever the result. */
int weights__init(struct weights *weights, const char *field, const struct data_events *events,
		  struct error *err);
/* The slow part of weights__apply(). */
bool weights__look(struct weights *weights, struct sample *sample);
void weights__exit(struct weights *weights);

/* Makes the chosen field the period of @sample. False if it has no such field. */
static inline bool weights__apply(struct weights *weights, struct sample *sample)
{
	return likely(!weights->chosen.fields && !weights->events[sample->event->index].rivals) ||
	       weights__look(weights, sample);
}

/* These go by the samples so far. The first returns NULL if the weight is no field. */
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

/* Whether @sample is the end of a slow call or of a time off the CPU, and how long that was. */
bool weights__duration(const struct weights *weights, const struct sample *sample, u64 *duration);

/* Whether its samples tell where the CPU was, and not that something happened. */
bool data_event__is_sampled(const struct data_event *event);
bool data_event__is_off_cpu(const struct data_event *event);

#endif
