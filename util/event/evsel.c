// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/evsel.h"

#include <string.h>
#include <time.h>

#include "util/base/text.h"
#include "util/sys/cpus.h"
#include "util/sys/pmu.h"
#include "util/sys/privilege.h"

static char *choose_name(const struct event_spec *spec, const struct probe_trace_event *tev)
{
	vec__for_each(term, &spec->terms) {
		if (strcmp(term->key, "name") == 0 && term->value)
			return strdup(term->value);
	}
	return tev ? text__printf("%s:%s", tev->group, tev->event) : strdup(spec->text);
}

static int find_pmu_cpus(struct evsel *evsel, const struct event_spec *spec, struct error *err)
{
	struct buf list = {};
	int ret = 0;

	if (spec->kind == EVENT_PMU && pmu__cpus(spec->name, &list))
		ret = cpus__online(&evsel->pmu_cpus, text__trim(list.data), err);
	buf__exit(&list);
	return ret;
}

struct evsel *evsel__new(const struct event_spec *spec, const struct probe_trace_event *tev,
			 const struct sampling *sampling, struct error *err)
{
	struct evsel *evsel = malloc(sizeof(*evsel));

	if (!evsel) {
		error__nomem(err);
		return NULL;
	}
	*evsel = (struct evsel){
		.kind = tev ? EVSEL_TRACE : EVSEL_COUNTER,
		.name = choose_name(spec, tev),
		.sampling = *sampling,
		.modifiers = spec->modifiers,
		.triggers = spec->triggers,
		.filter = spec->filter,
		.tev = tev,
	};
	/* -F and -c do not apply to a trigger tracepoint. Its own terms still do. */
	if (spec->triggers && spec->kind == EVENT_TRACEPOINT)
		evsel->sampling.frequency = evsel->sampling.period = 0;
	if (!evsel->name) {
		error__nomem(err);
	} else if (!event_config__read(&evsel->config, &evsel->sampling, spec, err) &&
		   !find_pmu_cpus(evsel, spec, err)) {
		if (tev)
			evsel->config = (struct event_config){ .type = PERF_TYPE_TRACEPOINT,
							       .config = tev->id };
		return evsel;
	}
	error__prefix(err, "%s", spec->text);
	evsel__delete(evsel);
	return NULL;
}

struct evsel *evsel__from_text(const char *text, const struct sampling *sampling, struct error *err)
{
	event_specs_t specs = {};
	struct evsel *evsel = NULL;

	if (!event_specs__parse(&specs, text, err)) {
		if (specs.nr == 1 && !event_spec__has_programs(specs.items) &&
		    specs.items->kind != EVENT_TRACEPOINT)
			evsel = evsel__new(specs.items, NULL, sampling, err);
		else
			error__set(err, EINVAL, "\"%s\" is not one counter or breakpoint", text);
	}
	event_specs__exit(&specs);
	return evsel;
}

void evsel__receive_from_gate(struct evsel *evsel, struct bpf_output *output)
{
	evsel->kind = EVSEL_GATE;
	evsel->config = (struct event_config){ .type = PERF_TYPE_SOFTWARE,
					       .config = PERF_COUNT_SW_BPF_OUTPUT };
	evsel->filter = NULL; /* the filter has moved to output->selection */
	evsel->output = output;
}

static bool is_name(const char *word, size_t len, const char *name)
{
	return strlen(name) == len && memcmp(word, name, len) == 0;
}

int evsel__choose_late_filter(struct evsel *evsel, struct error *err)
{
	const char *word = evsel->filter ?: "";
	bool needed = false, names_comm = false;
	s64 error;

	for (size_t len; (len = record_filter__next_name(&word)); word += len) {
		bool is_field = false;

		vec__for_each(arg, &evsel->tev->args) {
			is_field |= is_name(word, len, arg->name);
			needed |= is_name(word, len, arg->name) ?
					  probe_trace_arg__is_converted(arg) :
					  arg->form && value_form__read_error(word, &error);
		}
		names_comm |=
			!is_field && (is_name(word, len, "comm") || is_name(word, len, "COMM"));
	}
	if (!needed)
		return 0;
	if (names_comm) {
		error__set(
			err, EINVAL,
			"only the kernel knows comm, and only perf-bpf the other values that it compares");
		return error__hint(err, "choose the command with -p, or with --comms when reading");
	}
	evsel->late_filter =
		record_filter__new_converted(evsel->filter, evsel->tev->format.data, err);
	return evsel->late_filter ? 0 : error__code(err);
}

struct evsel *evsel__new_map_counter(const struct evsel *like)
{
	struct evsel *evsel = malloc(sizeof(*evsel));

	if (!evsel)
		return NULL;
	*evsel = (struct evsel){
		.kind = EVSEL_MAP_COUNTER,
		.name = strdup(like->name),
		.config = like->config,
		.modifiers = like->modifiers,
		.pmu_cpus = perf_cpu_map__get(like->pmu_cpus),
	};
	if (like->kind == EVSEL_GATE)
		evsel->config = (struct event_config){ .type = PERF_TYPE_TRACEPOINT,
						       .config = like->tev->id };
	if (evsel->name)
		return evsel;
	evsel__delete(evsel);
	return NULL;
}

void evsel__delete(struct evsel *evsel)
{
	if (!evsel)
		return;
	bpf_output__delete(evsel->output);
	record_filter__delete(evsel->late_filter);
	perf_cpu_map__put(evsel->pmu_cpus);
	free(evsel->name);
	free(evsel);
}

int evsel__explain_open_failure(const struct evsel *evsel, int code, struct error *err)
{
	const struct perf_event_attr *attr = &evsel->attr;

	if ((code == ENOENT || code == ENODEV || code == ENXIO) &&
	    attr->type != PERF_TYPE_TRACEPOINT) {
		error__set(err, code, "%s: this machine has no such counter", evsel->name);
		return error__hint(
			err,
			"virtual machines often have no hardware counters; cpu-clock samples by time on any machine");
	}
	if (code == ENOSPC && attr->type == PERF_TYPE_BREAKPOINT)
		return error__set(err, code, "%s: every hardware breakpoint is in use",
				  evsel->name);
	if (code == EOVERFLOW) {
		error__set(err, code, "%s: more frames than the kernel allows", evsel->name);
		return error__hint(err, "raise kernel.perf_event_max_stack");
	}
	error__sys(err, code, "%s: the kernel cannot open it", evsel->name);
	if (code != EINVAL && code != EOPNOTSUPP)
		return privilege__explain(err, PRIVILEGE_PERF_EVENT);
	if (attr->type == PERF_TYPE_BREAKPOINT)
		return error__hint(
			err,
			"the address must be a multiple of the length, and x86 cannot watch reads alone");
	if (attr->use_clockid && attr->clockid != CLOCK_MONOTONIC &&
	    attr->clockid != CLOCK_MONOTONIC_RAW)
		return error__hint(err,
				   "for -k, most events take only monotonic and monotonic_raw");
	if (attr->precise_ip)
		return error__hint(err, "try it with fewer p modifiers");
	return error__hint(err,
			   "its PMU may be one that counts but cannot sample, or only with -a");
}
