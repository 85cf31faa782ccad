// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/event-attr.h"

#include <string.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/sys/arch.h"
#include "util/sys/perf-event.h"
#include "util/sys/pmu.h"

#define DEFAULT_FREQUENCY  4000
#define DEFAULT_STACK_SIZE 8192

u64 event_attr__max_frequency(void)
{
	long long rate = DEFAULT_FREQUENCY;

	file__read_number(&rate, "/proc/sys/kernel/perf_event_max_sample_rate");
	return rate;
}

static int set_pmu_term(struct perf_event_attr *attr, const char *pmu, const struct term *term,
			struct error *err)
{
	u64 value;

	return term__number(term, &value, err) ?: pmu__set_term(pmu, term->key, value, attr, err);
}

/* A term is one of the PMU's fields, or the name of an event that stands for some of them. */
static int apply_pmu_term(struct perf_event_attr *attr, const char *pmu, const struct term *term,
			  struct error *err)
{
	const char *name = term->value && strcmp(term->key, "event") == 0 ? term->value : term->key;
	struct buf text = {};
	terms_t terms = {};
	int ret;

	if ((name == term->value || !term->value) && pmu__event_terms(pmu, name, &text)) {
		ret = terms__parse(&terms, text.data, text.len, err);
		vec__for_each(field, &terms) {
			/* "?" leaves a field to the user, and a period is only a suggestion. */
			if (!ret && strcmp(field->value ?: "", "?") != 0 &&
			    strcmp(field->key, "period") != 0)
				ret = set_pmu_term(attr, pmu, field, err);
		}
	} else {
		ret = set_pmu_term(attr, pmu, term, err);
	}
	terms__exit(&terms);
	buf__exit(&text);
	return ret;
}

static int apply_term(struct perf_event_attr *attr, struct sampling *sampling,
		      const struct event_spec *spec, const struct term *term, struct error *err)
{
	int ret = sampling__apply_term(sampling, term, err);

	if (ret)
		return min(ret, 0);
	if (strcmp(term->key, "name") == 0 && term->value && spec->kind != EVENT_OBJECT)
		return 0;
	if (spec->kind == EVENT_PMU)
		return apply_pmu_term(attr, spec->name, term, err);
	error__set(err, EINVAL, "unknown term \"%s\"", term->key);
	return error__hint(
		err,
		"the terms are period, freq, call-graph, stack-size, max-stack, nr, inherit and no-inherit");
}

static int set_type(struct perf_event_attr *attr, const struct event_spec *spec,
		    const struct probe_trace_event *tev, struct error *err)
{
	if (tev) {
		attr->type = PERF_TYPE_TRACEPOINT;
		attr->config = tev->id;
		attr->sample_type |= PERF_SAMPLE_RAW | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	} else if (spec->kind == EVENT_BREAKPOINT) {
		attr->type = PERF_TYPE_BREAKPOINT;
		attr->bp_addr = spec->breakpoint.addr;
		attr->bp_len = spec->breakpoint.len;
		attr->bp_type = spec->breakpoint.access;
	} else if (spec->kind == EVENT_PMU) {
		return pmu__type(spec->name, &attr->type, err);
	} else {
		attr->type = spec->type;
		attr->config = spec->config;
	}
	return 0;
}

static void set_rate(struct perf_event_attr *attr, const struct sampling *sampling)
{
	bool every_hit = attr->type == PERF_TYPE_TRACEPOINT || attr->type == PERF_TYPE_BREAKPOINT;

	if (sampling->period || (every_hit && !sampling->frequency)) {
		attr->sample_period = sampling->period ?: 1;
		/* With PERIOD in its samples, a software event ignores its period and takes all. */
		if (attr->sample_period > 1)
			attr->sample_type &= ~(u64)PERF_SAMPLE_PERIOD;
		return;
	}
	attr->freq = 1;
	attr->sample_freq =
		min(sampling->frequency ?: DEFAULT_FREQUENCY, event_attr__max_frequency());
	attr->sample_type |= PERF_SAMPLE_PERIOD;
}

static void set_call_graph(struct perf_event_attr *attr, const struct sampling *sampling)
{
	if (sampling->call_graph == CALL_GRAPH_NONE)
		return;
	attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
	attr->sample_max_stack = sampling->max_stack;
	attr->sample_regs_user = host_arch.fp_regs;
	if (sampling->call_graph == CALL_GRAPH_DWARF) {
		attr->sample_type |= PERF_SAMPLE_STACK_USER;
		attr->sample_regs_user = host_arch.unwind_regs;
		attr->sample_stack_user = sampling->stack_size ?: DEFAULT_STACK_SIZE;
		attr->exclude_callchain_user = 1;
	}
	if (attr->sample_regs_user)
		attr->sample_type |= PERF_SAMPLE_REGS_USER;
}

static void set_modifiers(struct perf_event_attr *attr, const struct event_modifiers *mods)
{
	bool chosen = mods->user || mods->kernel || mods->hypervisor;

	attr->exclude_user = chosen && !mods->user;
	attr->exclude_kernel = chosen && !mods->kernel;
	attr->exclude_hv = chosen && !mods->hypervisor;
	attr->precise_ip = mods->precise;
	/* perf's default. PMUs outside the CPU refuse any exclusion. */
	attr->exclude_guest = (attr->type < PERF_TYPE_MAX && !attr->exclude_user) || mods->precise;
}

int event_attr__build(struct perf_event_attr *attr, const struct event_spec *spec,
		      const struct probe_trace_event *tev, const struct sampling *defaults,
		      enum target_kind target, struct error *err)
{
	struct sampling sampling = *defaults;

	*attr = (struct perf_event_attr){
		.size = ATTR_SIZE,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
		.read_format = PERF_FORMAT_ID | PERF_FORMAT_LOST,
		.disabled = 1,
		.enable_on_exec = target == TARGET_WORKLOAD,
		.sample_id_all = 1,
		.use_clockid = sampling.use_clockid,
		.clockid = sampling.clockid,
	};
	if (set_type(attr, spec, tev, err))
		return error__code(err);
	vec__for_each(term, &spec->terms) {
		if (apply_term(attr, &sampling, spec, term, err))
			return error__code(err);
	}
	attr->inherit = !sampling.no_inherit;
	if (target == TARGET_CPUS || sampling.cpu || sampling.raw)
		attr->sample_type |= PERF_SAMPLE_CPU;
	if (sampling.raw)
		attr->sample_type |= PERF_SAMPLE_RAW;
	/* perf's unwinder reads the program's data too, and so needs those maps. */
	if (sampling.addresses || sampling.call_graph == CALL_GRAPH_DWARF)
		attr->sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
	set_rate(attr, &sampling);
	set_call_graph(attr, &sampling);
	set_modifiers(attr, &spec->modifiers);
	return 0;
}
