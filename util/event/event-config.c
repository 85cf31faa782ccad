// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/event-config.h"

#include <string.h>

#include "util/sys/pmu.h"

static int set_pmu_term(struct event_config *config, const char *pmu, const struct term *term,
			struct error *err)
{
	u64 *const words[PMU_CONFIG_WORDS] = { &config->config, &config->config1,
					       &config->config2 };
	u64 value;

	return term__number(term, &value, err) ?: pmu__set_term(pmu, term->key, value, words, err);
}

/* Applies @term, which is a format field of @pmu or an event alias that sets several fields. */
static int apply_pmu_term(struct event_config *config, const char *pmu, const struct term *term,
			  struct error *err)
{
	const char *name = term->value && strcmp(term->key, "event") == 0 ? term->value : term->key;
	struct buf text = {};
	terms_t terms = {};
	int ret;

	if ((name == term->value || !term->value) && pmu__event_terms(pmu, name, &text)) {
		ret = terms__parse(&terms, text.data, text.len, err);
		vec__for_each(field, &terms) {
			/*
			 * In an alias, "?" means that the user gives the value. A period is only a
			 * hint.
			 */
			if (!ret && strcmp(field->value ?: "", "?") != 0 &&
			    strcmp(field->key, "period") != 0)
				ret = set_pmu_term(config, pmu, field, err);
		}
	} else {
		ret = set_pmu_term(config, pmu, term, err);
	}
	terms__exit(&terms);
	buf__exit(&text);
	return ret;
}

static int apply_term(struct event_config *config, struct sampling *sampling,
		      const struct event_spec *spec, const struct term *term, struct error *err)
{
	int ret = sampling__apply_term(sampling, term, err);

	if (ret)
		return min(ret, 0);
	if (strcmp(term->key, "name") == 0 && term->value && spec->kind != EVENT_OBJECT)
		return 0;
	if (spec->kind == EVENT_PMU)
		return apply_pmu_term(config, spec->name, term, err);
	error__set(err, EINVAL, "unknown term \"%s\"", term->key);
	return error__hint(
		err,
		"the terms are period, freq, call-graph, stack-size, max-stack, nr, inherit, no-inherit, overwrite and no-overwrite");
}

int event_config__read(struct event_config *config, struct sampling *sampling,
		       const struct event_spec *spec, struct error *err)
{
	*config = (struct event_config){ .type = spec->type, .config = spec->config };
	if (spec->kind == EVENT_BREAKPOINT)
		*config = (struct event_config){
			.type = PERF_TYPE_BREAKPOINT,
			.config1 = spec->breakpoint.addr,
			.config2 = spec->breakpoint.len,
			.bp_type = spec->breakpoint.access,
		};
	if (spec->kind == EVENT_PMU && pmu__type(spec->name, &config->type, err))
		return error__code(err);
	vec__for_each(term, &spec->terms) {
		if (apply_term(config, sampling, spec, term, err))
			return error__code(err);
	}
	return 0;
}
