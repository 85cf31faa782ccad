// SPDX-License-Identifier: GPL-2.0-only
#include "util/attach/link-event.h"

#include <stdio.h>

#include "util/base/log.h"

int link_event__add(struct source *source, const struct probe_ops *kind, struct probe_set *set,
		    struct error *err)
{
	const struct section_spec *spec = &source->program->spec;
	struct probe_trace_event *tev =
		probe_set__new_event(set, kind, PERF_BPF_PROBE_GROUP, spec->name,
				     spec->point.unrecorded ? NULL : spec->target, &source->tevs);

	if (!tev)
		return error__nomem(err);
	tev->retprobe = spec->point.retprobe;
	return 0;
}

/* An object's one --filter is seldom meant for all its events, so a mismatch is only a warning. */
static int add_filter(const struct source *source, struct source_event *event, struct error *err)
{
	const char *filter = source->file->spec->filter;
	struct bpf_output *output = event->output;
	struct buf format = {};

	if (!filter || event->tev->unrecorded)
		return 0;
	payload_type__format(&output->type, event->tev->event, 0, &format);
	output->selection.filter = record_filter__new(filter, buf__text(&format), err);
	buf__exit(&format);
	if (!output->selection.filter && bpf_file__is_built_in(source->file))
		return error__prefix(err, "--filter");
	if (!output->selection.filter)
		pr_warning("%s:%s: --filter does not apply to this event: %s", event->tev->group,
			   event->tev->event, err->message);
	return 0;
}

static int set_fields(const struct source *source, struct source_event *event,
		      const struct btf *btf, const struct layout_member *members, size_t nr,
		      u32 size, struct error *err)
{
	struct bpf_output *output = event->output;

	output->typed = true;
	if (payload_type__from_members(&output->type, btf, members, nr, size, err))
		return error__prefix(err, "the fields of its event");
	return add_filter(source, event, err);
}

int link_event__without_fields(struct source *source, struct source_event *event, struct error *err)
{
	return set_fields(source, event, NULL, NULL, 0, 0, err);
}

int link_event__with_function(struct source *source, struct source_event *event, struct error *err)
{
	const bool retprobe = source->program->spec.point.retprobe;
	const struct layout_member function = { .name = retprobe ? "__probe_func" : "__probe_ip" };

	event->gate.settings.func_ip = true;
	event->output->place = retprobe ? PLACE_IN_FIELD : PLACE_IN_REGISTERS;
	return set_fields(source, event, NULL, &function, 1, sizeof(u64), err);
}

int link_event__with_parameters(struct source *source, struct source_event *event,
				struct probe_set *set, const char *name, u32 first, bool retval,
				struct error *err)
{
	struct layout_member members[GATE_WORDS_MAX];
	const struct btf *btf;
	const struct btf_type *proto = kernel_btf__find_function(&set->kernel.btf, name, &btf);
	u32 nr = 0, size = 0;

	event->output->place = PLACE_IN_CALLCHAIN;
	/* Each parameter takes one word of the context. A large struct takes two. */
	for (u32 i = first; proto && i < (u32)btf_vlen(proto) + retval; i++) {
		const struct btf_param *param = i < btf_vlen(proto) ? &btf_params(proto)[i] : NULL;
		const u32 type = param ? param->type : proto->type;
		const s64 own_size = type ? btf__resolve_size(btf, type) : 0;

		if (own_size <= 0 || size + own_size > GATE_WORDS_MAX * (s64)sizeof(u64))
			break;
		members[nr++] = (struct layout_member){
			param ? btf__name_by_offset(btf, param->name_off) : "retval", type, size
		};
		size += round_up(own_size, sizeof(u64));
	}
	event->gate.settings.words = size / sizeof(u64);
	return set_fields(source, event, btf, members, nr, size, err);
}

/*
 * A tracepoint's BTF type has no parameter names. Its __traceiter_ or __probestub_ function has
 * them, after one extra first parameter.
 */
int link_event__with_tracepoint_args(struct source *source, struct source_event *event,
				     struct probe_set *set, const char *name, struct error *err)
{
	char function[256];
	const struct btf *btf;

	snprintf(function, sizeof(function), "__traceiter_%s", name);
	if (!kernel_btf__find_function(&set->kernel.btf, function, &btf))
		snprintf(function, sizeof(function), "__probestub_%s", name);
	return link_event__with_parameters(source, event, set, function, 1, false, err);
}

u64 *link_event__new_site_words(const struct source *source)
{
	const struct source_event *event = source->events.items;
	const size_t nr = event->tev->sites.nr;
	u64 *words = calloc(2 * nr, sizeof(*words));

	for (size_t i = 0; words && i < event->gate.settings.nr_sites; i++)
		words[nr + i] = i;
	return words;
}
