// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/evsel.h"

#include <string.h>
#include <time.h>

#include "util/base/file.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/record/event-attr.h"
#include "util/sys/perf-event.h"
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
			 const struct sampling *sampling, const struct target *target,
			 struct error *err)
{
	struct evsel *evsel = malloc(sizeof(*evsel));
	struct perf_event_attr attr;

	if (!evsel) {
		error__nomem(err);
		return NULL;
	}
	*evsel = (struct evsel){
		.name = choose_name(spec, tev),
		.filter = spec->filter,
		.tev = tev,
		.max_samples = sampling__max_samples(&spec->terms),
		.prog_fd = -1,
		.carrier_fd = -1,
	};
	if (!evsel->name) {
		error__nomem(err);
	} else if (!event_attr__build(&attr, spec, tev, sampling, target->kind, err) &&
		   !find_pmu_cpus(evsel, spec, err)) {
		perf_evsel__init(&evsel->core, &attr, 0);
		return evsel;
	}
	error__prefix(err, "%s", spec->text);
	evsel__delete(evsel);
	return NULL;
}

struct evsel *evsel__from_text(const char *text, const struct sampling *sampling,
			       const struct target *target, struct error *err)
{
	event_specs_t specs = {};
	struct evsel *evsel = NULL;

	if (!event_specs__parse(&specs, text, err)) {
		if (specs.nr == 1 && specs.items->kind != EVENT_OBJECT &&
		    specs.items->kind != EVENT_TRACEPOINT)
			evsel = evsel__new(specs.items, NULL, sampling, target, err);
		else
			error__set(err, EINVAL, "\"%s\" is not one counter or breakpoint", text);
	}
	event_specs__exit(&specs);
	return evsel;
}

void evsel__count_only(struct evsel *evsel)
{
	struct perf_event_attr *attr = &evsel->core.attr;

	attr->freq = 0;
	attr->sample_period = 0;
	attr->precise_ip = 0;
	attr->read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
}

static int explain_open_failure(const struct evsel *evsel, int code, struct error *err)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	if (code == EINVAL && !perf_event__counts_losses())
		return error__set(
			err, code,
			"this kernel cannot count lost samples; that takes Linux 6.0 or later");
	if ((code == ENOENT || code == ENODEV || code == ENXIO) && !evsel->tev) {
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

/* As perf does, samples user space alone for a user who may see no more. */
static int open_user_only(struct evsel *evsel, pid_t tid, int cpu)
{
	struct perf_event_attr attr = evsel->core.attr;
	char *name;
	int fd;

	if (evsel->tev || attr.exclude_kernel || attr.exclude_user || attr.exclude_hv)
		return -EACCES;
	attr.exclude_kernel = attr.exclude_hv = 1;
	fd = perf_event__open(&attr, tid, cpu);
	if (fd < 0)
		return fd;
	pr_warning("%s: this user may sample only user space (kernel.perf_event_paranoid)",
		   evsel->name);
	evsel->core.attr = attr;
	name = text__printf("%s%su", evsel->name, text__ends_with(evsel->name, "/") ? "" : ":");
	if (name) {
		free(evsel->name);
		evsel->name = name;
	}
	return fd;
}

int evsel__open(struct evsel *evsel, pid_t tid, int cpu, struct error *err)
{
	struct perf_event_attr attr = evsel->core.attr;
	int fd;

	/* No map takes an inherited event. The drain follows an output's tasks instead. */
	attr.inherit &= !evsel->output;
	fd = perf_event__open(&attr, tid, cpu);
	if (fd == -EACCES && !evsel->output)
		fd = open_user_only(evsel, tid, cpu);
	return fd >= 0 || fd == -ESRCH ? fd : explain_open_failure(evsel, -fd, err);
}

void evsel__delete(struct evsel *evsel)
{
	if (!evsel)
		return;
	file__close(&evsel->carrier_fd);
	perf_cpu_map__put(evsel->pmu_cpus);
	free(evsel->name);
	free(evsel);
}
