// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/outputs.h"

#include <bpf/bpf.h>
#include <string.h>
#include <time.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/record/output-type.h"
#include "util/record/session.h"

#define STDOUT_MAP "__bpf_stdout__"
#define EVENT_NAME "bpf-output"

bool outputs__takes_term(struct evlist *evlist, const struct map_term *term)
{
	const struct evsel *evsel = evlist__find(evlist, term->value);

	return evsel ? evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT) :
		       strcmp(term->value, EVENT_NAME) == 0;
}

static struct evsel *add_evsel(struct session *session, const char *name, struct error *err)
{
	struct event_spec spec = *session__newest_object(session)->spec;
	struct evsel *evsel = NULL;

	spec.type = PERF_TYPE_SOFTWARE;
	spec.config = PERF_COUNT_SW_BPF_OUTPUT;
	spec.filter = NULL;
	spec.text = strdup(name);
	for (int number = 1; spec.text && evlist__find(&session->evlist, spec.text); number++) {
		free(spec.text);
		spec.text = text__printf("%s_%d", name, number);
	}
	if (!spec.text)
		error__nomem(err);
	else
		evsel = evsel__new(&spec, NULL, &session->opts->sampling, &session->target, err);
	if (evsel)
		evlist__add(&session->evlist, evsel);
	free(spec.text);
	return evsel;
}

static void set_attr(struct perf_event_attr *attr, bool ringbuf)
{
	attr->freq = 0;
	attr->sample_period = 1;
	attr->enable_on_exec = 0;
	attr->precise_ip = 0;
	attr->sample_type |= PERF_SAMPLE_RAW | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
	attr->sample_type &= ~(u64)(PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC);
	if (!ringbuf)
		return;
	attr->sample_type &=
		~(u64)(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	attr->sample_regs_user = attr->sample_stack_user = attr->sample_max_stack = 0;
}

static int make_output(struct session *session, struct evsel *evsel, const struct loaded_map *map,
		       struct error *err)
{
	struct bpf_output *output = calloc(1, sizeof(*output));

	if (!output || vec__append(&session->outputs.all, output)) {
		free(output);
		return error__nomem(err);
	}
	output->evsel = evsel;
	output->map = map;
	evsel->output = output;
	set_attr(&evsel->core.attr, bpf_output__is_ringbuf(output));
	return 0;
}

/* Leads @map to the event that @term names, or to one of its own. */
static int wire(struct session *session, const struct loaded_map *map, const struct map_term *term,
		struct error *err)
{
	bool is_stdout = strcmp(map->name, STDOUT_MAP) == 0;
	struct evsel *evsel = NULL;

	if (term || is_stdout)
		evsel = evlist__find(&session->evlist, term ? term->value : STDOUT_MAP);
	if (evsel && evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT)) {
		/* perf needs no-inherit here to get any output, so it says nothing of the wish. */
		evsel->core.attr.inherit = !session->opts->sampling.no_inherit;
	} else {
		char *name = text__printf("%s%s", is_stdout ? "" : OUTPUT_SYSTEM ":", map->name);

		if (!name)
			return error__nomem(err);
		evsel = add_evsel(session, name, err);
		free(name);
		if (!evsel)
			return error__code(err);
	}
	if (!evsel->output && make_output(session, evsel, map, err))
		return error__code(err);
	if (map->type == BPF_MAP_TYPE_PERF_EVENT_ARRAY &&
	    vec__append(&session->outputs.wires, ((struct output_wire){ map, term, evsel })))
		return error__nomem(err);
	return 0;
}

static int wire_map(struct session *session, const struct loaded_map *map, struct error *err)
{
	bool named = false;

	vec__for_each(term, &session__newest_object(session)->spec->map_terms) {
		if (term->kind != MAP_TERM_EVENT || strcmp(term->map, map->name) != 0)
			continue;
		named = true;
		if (outputs__takes_term(&session->evlist, term) && wire(session, map, term, err))
			return error__code(err);
	}
	if (named || !(map->sent_to || map->type == BPF_MAP_TYPE_RINGBUF))
		return 0;
	return wire(session, map, NULL, err);
}

int outputs__add_object(struct session *session, struct error *err)
{
	const struct session_object *object = session__newest_object(session);
	struct outputs *outputs = &session->outputs;
	const size_t first = outputs->all.nr, first_wire = outputs->wires.nr;
	size_t nr_own = 0;

	vec__for_each(map, &object->maps) {
		if (wire_map(session, map, err))
			return error__code(err);
	}
	for (size_t i = first; i < outputs->all.nr; i++)
		nr_own += strcmp(outputs->all.items[i]->map->name, STDOUT_MAP) != 0;
	for (size_t i = first; i < outputs->all.nr; i++) {
		struct bpf_output *output = outputs->all.items[i];
		bool is_text = strcmp(output->map->name, STDOUT_MAP) == 0;

		if (output_type__choose(output, object->file, session->opts,
					nr_own == 1 && !is_text, err))
			return error__code(err);
		if (!output->typed && !is_text && !session->opts->counting)
			output_type__explain_bytes(output);
	}
	/* One event has one format, which the records of a second map need not fit. */
	for (size_t i = first_wire; i < outputs->wires.nr; i++) {
		const struct output_wire *wire = &outputs->wires.items[i];
		const struct bpf_output *output = wire->evsel->output;

		if (output->map != wire->map && output->typed) {
			error__set(err, EINVAL, "%s and %s cannot share the typed event %s",
				   output->map->name, wire->map->name, wire->evsel->name);
			return error__hint(err, "leave out the map: terms, and each gets its own");
		}
	}
	return 0;
}

static int check_names(const struct outputs *outputs, const terms_t *terms, const char *option,
		       struct error *err)
{
	vec__for_each(term, terms) {
		bool found = false;

		vec__for_each(output, &outputs->all)
			found |= bpf_output__is_called(*output, term->key);
		if (!found)
			return error__set(err, ENOENT, "%s: no program sends to a map called %s",
					  option, term->key);
	}
	return 0;
}

static bool id_is_taken(struct evlist *evlist, u16 id)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->tev && evsel->tev->id == id)
			return true;
	}
	return false;
}

/*
 * perf's own clock cannot be read from here, where a ring buffer's records are stamped. And without
 * a stable TSC it differs between CPUs, so that a sample could seem to be from before its task was
 * forked, and be dropped as somebody else's.
 */
static void use_common_clock(struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		if (!evsel->core.attr.use_clockid)
			evsel->core.attr.clockid = CLOCK_MONOTONIC;
		evsel->core.attr.use_clockid = 1;
	}
}

int outputs__finish(struct session *session, struct error *err)
{
	struct outputs *outputs = &session->outputs;
	u16 id = UINT16_MAX; /* the kernel counts up, and perf 6.1 takes no more than this */

	if (check_names(outputs, &session->opts->payloads, "--payload", err) ||
	    check_names(outputs, &session->opts->weights, "--weight", err))
		return error__code(err);
	vec__for_each(slot, &outputs->all) {
		struct bpf_output *output = *slot;
		const char *name = output->evsel->name;

		if (bpf_output__is_ringbuf(output) || session->target.kind != TARGET_CPUS)
			use_common_clock(&session->evlist);
		if (!output->typed)
			continue;
		while (id_is_taken(&session->evlist, id))
			id--;
		output->format_id = id--;
		payload_type__format(&output->type,
				     text__after(name, OUTPUT_SYSTEM ":") ?: output->map->name,
				     output->format_id, &output->format);
		if (output->format.failed)
			return error__nomem(err);
	}
	return 0;
}

static int connect_one(const struct output_wire *wire, const struct event_fd *event,
		       struct error *err)
{
	const u32 index = event->cpu;

	if (wire->term && !map_term__has_index(wire->term, index))
		return 0;
	if (index >= wire->map->max_entries)
		return error__set(err, E2BIG, "the map %s has no place for CPU %u", wire->map->name,
				  index);
	if (bpf_map_update_elem(wire->map->fd, &index, &event->fd, BPF_ANY))
		return error__sys(err, errno, "cannot put %s into the map %s", wire->evsel->name,
				  wire->map->name);
	return 0;
}

int outputs__connect(const struct outputs *outputs, const struct evlist *evlist, struct error *err)
{
	vec__for_each(wire, &outputs->wires) {
		vec__for_each(event, &evlist->fds) {
			if (event->evsel == wire->evsel && connect_one(wire, event, err))
				return error__code(err);
		}
	}
	return 0;
}

void outputs__warn(const struct outputs *outputs)
{
	vec__for_each(slot, &outputs->all) {
		const struct bpf_output *output = *slot;
		const char *name = output->evsel->name;

		if (output->misfits)
			pr_warning("%s: %" PRIu64
				   " records do not fit the type, of %u bytes; one had about %u",
				   name, output->misfits, output->type.layout.size,
				   output->misfit_size);
		if (output->oversized)
			pr_warning("%s: %" PRIu64 " samples are lost for being longer than 64 KiB",
				   name, output->oversized);
		if (output->was_full) {
			pr_warning(
				"%s: the ring buffer filled up, and the kernel does not count what it refused",
				name);
			pr_hint("raise its max_entries, or use a perf event array, whose losses are counted");
		}
		if (output->foreign && output->evsel->totals.lost) {
			pr_warning(
				"%s: some of the lost samples may be of tasks outside the target",
				name);
			pr_hint("a program that tests perf_bpf_is_target() sends none of those");
		}
	}
}

void outputs__exit(struct outputs *outputs)
{
	vec__for_each(output, &outputs->all) {
		payload_type__exit(&(*output)->type);
		buf__exit(&(*output)->format);
		free(*output);
	}
	vec__exit(&outputs->all);
	vec__exit(&outputs->wires);
}
