// SPDX-License-Identifier: GPL-2.0-only
/* Programs that keep or drop the samples of a counter: SEC("perf_event"). */
#include <sys/ioctl.h>

#include "util/attach/source.h"

#define DEFAULT_EVENT "cpu-clock"

/* The object's terms override the options, and the event's own terms override both. */
static int apply_object(struct sampling *sampling, const struct event_spec *object,
			struct error *err)
{
	const struct event_modifiers *mods = &object->modifiers;

	if (event_modifiers__choose_level(mods) || mods->precise) {
		error__set(err, EINVAL, "modifiers belong on the event, not on the object");
		return error__hint(err, "write them as in --attach PROGRAM=" DEFAULT_EVENT ":u");
	}
	vec__for_each(term, &object->terms) {
		int ret = sampling__apply_term(sampling, term, err);

		if (ret <= 0)
			return ret ?: error__set(err, EINVAL, "unknown term \"%s\"", term->key);
	}
	return 0;
}

static int perf_event__add_evsel(struct source *source, struct evlist *evlist,
				 const struct sampling *options, struct error *err)
{
	const char *event = program__attach_target(source->file, source->program) ?: DEFAULT_EVENT;
	struct evsel *evsel = evlist__find(evlist, event);
	struct sampling sampling = *options;

	if (!evsel || evsel->kind != EVSEL_COUNTER || evsel->source) {
		if (apply_object(&sampling, source->file->spec, err))
			return error__code(err);
		evsel = evsel__from_text(event, &sampling, err);
		if (evlist__add(evlist, evsel, err))
			return error__code(err);
	}
	evsel->source = source;
	return 0;
}

static int perf_event__attach_event(const struct source *source, const struct event_fd *event,
				    struct error *err)
{
	if (!ioctl(event_fd__fd(event), PERF_EVENT_IOC_SET_BPF, source__prog_fd(source)))
		return 0;
	error__sys(err, errno, "%s: cannot attach the program", event->evsel->name);
	if (err->code != EPROTO)
		return error__code(err);
	return error__hint(err, "a program that takes stacks on a precise event needs -g");
}

const struct source_ops perf_event_source = {
	.prog_type = BPF_PROG_TYPE_PERF_EVENT,
	.tasks = TASKS_TARGET,
	.add_evsel = perf_event__add_evsel,
	.attach_event = perf_event__attach_event,
};
