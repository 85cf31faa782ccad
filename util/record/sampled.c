// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/sampled.h"

#include <bpf/libbpf.h>

#include "util/record/session.h"

#define DEFAULT_EVENT "cpu-clock"

/* The object's terms come between the options and the event's own terms. */
static int apply_object(struct sampling *sampling, const struct event_spec *object,
			struct error *err)
{
	const struct event_modifiers *mods = &object->modifiers;

	if (mods->user || mods->kernel || mods->hypervisor || mods->precise) {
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

static int add_program(struct session *session, const struct bpf_program *prog, struct error *err)
{
	const struct session_object *object = session__newest_object(session);
	const char *event = bpf__attach_target(object->file, prog) ?: DEFAULT_EVENT;
	struct evsel *evsel = evlist__find(&session->evlist, event);
	struct sampling sampling = session->opts->sampling;

	if (!evsel || evsel->tev || evsel->output || evsel->prog_fd >= 0) {
		if (apply_object(&sampling, object->spec, err))
			return error__code(err);
		evsel = evsel__from_text(event, &sampling, &session->target, err);
		if (!evsel)
			return error__code(err);
		evsel->max_samples =
			evsel->max_samples ?: sampling__max_samples(&object->spec->terms);
		evlist__add(&session->evlist, evsel);
	}
	evsel->prog_fd = bpf_program__fd(prog);
	return 0;
}

int sampled__add_object(struct session *session, struct error *err)
{
	const struct bpf_file *file = session__newest_object(session)->file;
	struct bpf_program *prog;

	bpf_object__for_each_program(prog, bpf__object(file)) {
		if (bpf_program__type(prog) == BPF_PROG_TYPE_PERF_EVENT &&
		    bpf_program__autoload(prog) && add_program(session, prog, err))
			return error__prefix(err, "%s: program %s", bpf__path(file),
					     bpf_program__name(prog));
	}
	return 0;
}
