// SPDX-License-Identifier: GPL-2.0-only
#include "util/spec/sampling.h"

#include <string.h>
#include <time.h>

#include "util/base/text.h"

/* A record's size is a 16-bit number, and a multiple of 8. */
#define STACK_SIZE_MAX 65528

static int parse_range(const char *text, u64 limit, u64 *value, struct error *err)
{
	if (text__to_u64(text, value) && *value && *value <= limit)
		return 0;
	if (limit == INT64_MAX)
		return error__set(err, EINVAL, "\"%s\" is not a positive whole number", text);
	return error__set(err, EINVAL, "\"%s\" is not a number from 1 to %" PRIu64, text, limit);
}

static int parse_stack_size(struct sampling *sampling, const char *text, struct error *err)
{
	u64 size = 0;
	int ret = parse_range(text, STACK_SIZE_MAX, &size, err);

	sampling->stack_size = round_up(size, sizeof(u64));
	return ret;
}

static int parse_max_stack(struct sampling *sampling, const char *text, struct error *err)
{
	u64 frames = 0;
	int ret = parse_range(text, UINT16_MAX, &frames, err);

	sampling->max_stack = frames;
	return ret;
}

int sampling__parse_call_graph(struct sampling *sampling, const char *text, struct error *err)
{
	const char *rest;

	if ((rest = text__after(text, "fp")) && (!*rest || *rest == ',')) {
		sampling->call_graph = CALL_GRAPH_FP;
		return *rest ? parse_max_stack(sampling, rest + 1, err) : 0;
	}
	if ((rest = text__after(text, "dwarf")) && (!*rest || *rest == ',')) {
		sampling->call_graph = CALL_GRAPH_DWARF;
		return *rest ? parse_stack_size(sampling, rest + 1, err) : 0;
	}
	if ((rest = text__after(text, "unwind")) && (!*rest || *rest == ',')) {
		sampling->call_graph = CALL_GRAPH_UNWIND;
		return *rest ? parse_stack_size(sampling, rest + 1, err) : 0;
	}
	sampling->call_graph = CALL_GRAPH_NONE;
	if (strcmp(text, "no") == 0)
		return 0;
	return error__set(err, EINVAL,
			  "\"%s\" is none of fp[,FRAMES], unwind[,BYTES], dwarf[,BYTES] and no",
			  text);
}

int sampling__parse_frequency(struct sampling *sampling, const char *text, struct error *err)
{
	sampling->frequency = FREQUENCY_MAX;
	if (strcasecmp(text, "max") == 0)
		return 0;
	return parse_range(text, INT64_MAX, &sampling->frequency, err);
}

int sampling__parse_period(struct sampling *sampling, const char *text, struct error *err)
{
	return parse_range(text, INT64_MAX, &sampling->period, err);
}

int sampling__parse_clock(struct sampling *sampling, const char *text, struct error *err)
{
	static const struct {
		const char *name, *short_name;
		clockid_t id;
	} clocks[] = {
		{ "monotonic", "mono", CLOCK_MONOTONIC },
		{ "monotonic_raw", "raw", CLOCK_MONOTONIC_RAW },
		{ "realtime", "real", CLOCK_REALTIME },
		{ "boottime", "boot", CLOCK_BOOTTIME },
		{ "tai", "tai", CLOCK_TAI },
	};
	const char *name = strncasecmp(text, "CLOCK_", 6) == 0 ? text + 6 : text;
	u64 number;

	for (size_t i = 0; i < ARRAY_SIZE(clocks); i++) {
		if (strcasecmp(name, clocks[i].name) == 0 ||
		    strcasecmp(name, clocks[i].short_name) == 0 ||
		    (text__to_u64(name, &number) && number == (u64)clocks[i].id)) {
			sampling->use_clockid = true;
			sampling->clockid = clocks[i].id;
			return 0;
		}
	}
	error__set(err, EINVAL, "unknown clock \"%s\"", text);
	return error__hint(err, "use monotonic, monotonic_raw, realtime, boottime or tai");
}

/* Stores a term that is on when bare, "yes" or any number but 0. @inverted stores the opposite. */
static int parse_switch(const char *value, bool inverted, bool *to, struct error *err)
{
	bool on = true;
	u64 number;

	if (text__to_u64(value, &number))
		on = number;
	else if (*value && !text__to_bool(value, &on))
		return error__set(err, EINVAL, "\"%s\" is neither yes, no nor a number", value);
	*to = on != inverted;
	return 0;
}

static int apply_term(struct sampling *sampling, const char *key, const char *value,
		      struct error *err)
{
	if (strcmp(key, "period") == 0) {
		sampling->frequency = 0;
		return sampling__parse_period(sampling, value, err) ?: 1;
	}
	if (strcmp(key, "freq") == 0) {
		sampling->period = 0;
		return sampling__parse_frequency(sampling, value, err) ?: 1;
	}
	if (strcmp(key, "call-graph") == 0)
		return sampling__parse_call_graph(sampling, value, err) ?: 1;
	if (strcmp(key, "stack-size") == 0)
		return parse_stack_size(sampling, value, err) ?: 1;
	if (strcmp(key, "max-stack") == 0)
		return parse_max_stack(sampling, value, err) ?: 1;
	if (strcmp(key, "nr") == 0)
		return parse_range(value, INT64_MAX, &sampling->max_samples, err) ?: 1;
	if (strcmp(key, "inherit") == 0 || strcmp(key, "no-inherit") == 0)
		return parse_switch(value, !text__after(key, "no-"), &sampling->no_inherit, err) ?:
												   1;
	if (strcmp(key, "overwrite") == 0 || strcmp(key, "no-overwrite") == 0)
		return parse_switch(value, text__after(key, "no-"), &sampling->overwrite, err) ?: 1;
	return 0;
}

int sampling__apply_term(struct sampling *sampling, const struct term *term, struct error *err)
{
	int ret = apply_term(sampling, term->key, term->value ?: "", err);

	return ret < 0 ? error__prefix(err, "term %s", term->key) : ret;
}
