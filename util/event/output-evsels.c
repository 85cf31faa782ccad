// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/output-evsels.h"

#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"

#define STDOUT_MAP "__bpf_stdout__"

static bool is_stdout(const struct loaded_map *map)
{
	return strcmp(map->name, STDOUT_MAP) == 0;
}

/* Adds an output evsel for @map, with the terms of the object @file. Returns NULL on failure. */
static struct evsel *add_evsel(const struct output_plan *plan, const struct bpf_file *file,
			       const struct loaded_map *map, struct error *err)
{
	const char *system = is_stdout(map) ? "" : OUTPUT_SYSTEM ":";
	struct event_spec spec = *file->spec;
	struct evsel *evsel = NULL;

	spec.type = PERF_TYPE_SOFTWARE;
	spec.config = PERF_COUNT_SW_BPF_OUTPUT;
	spec.filter = NULL;
	spec.text = text__printf("%s%s", system, map->name);
	for (int number = 1; spec.text && evlist__find(plan->evlist, spec.text); number++) {
		free(spec.text);
		spec.text = text__printf("%s%s_%d", system, map->name, number);
	}
	if (spec.text)
		evsel = evsel__new(&spec, NULL, plan->sampling, err);
	else
		error__nomem(err);
	free(spec.text);
	return evlist__add(plan->evlist, evsel, err) ? NULL : evsel;
}

/* Connects @map to the output event that @term names, or else to a new one. */
static int connect_map(const struct output_plan *plan, const struct bpf_file *file,
		       const struct loaded_map *map, const struct map_term *term, struct error *err)
{
	struct evsel *evsel = NULL;

	if (term || is_stdout(map))
		evsel = evlist__find(plan->evlist, term ? term->value : STDOUT_MAP);
	/* Ignore this event's no-inherit term: users add it only because perf needs it. */
	if (evsel && evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT))
		evsel->sampling.no_inherit = plan->sampling->no_inherit;
	else if (!(evsel = add_evsel(plan, file, map, err)))
		return error__code(err);
	if (!evsel->output) {
		evsel->output = calloc(1, sizeof(*evsel->output));
		if (!evsel->output)
			return error__nomem(err);
		evsel->output->map = map;
		evsel->kind = map->type == BPF_MAP_TYPE_RINGBUF ? EVSEL_RINGBUF : EVSEL_OUTPUT;
	}
	if (map->type == BPF_MAP_TYPE_PERF_EVENT_ARRAY &&
	    vec__append(plan->arrays, ((struct event_array_entry){ map, term, evsel })))
		return error__nomem(err);
	return 0;
}

static int add_map(const struct output_plan *plan, const struct bpf_file *file,
		   const struct loaded_map *map, struct error *err)
{
	bool named = false;

	vec__for_each(term, &file->spec->map_terms) {
		if (term->kind != MAP_TERM_EVENT || strcmp(term->map, map->name) != 0)
			continue;
		named = true;
		if (event_arrays__term_is_output(plan->evlist, term) &&
		    connect_map(plan, file, map, term, err))
			return error__code(err);
	}
	if (named || !(map->sent_to || map->type == BPF_MAP_TYPE_RINGBUF))
		return 0;
	return connect_map(plan, file, map, NULL, err);
}

static bool is_output_of(const struct evsel *evsel, const struct bpf_file *file)
{
	return evsel->output && evsel->output->map &&
	       evsel->output->map == map_list__find(&file->maps, evsel->output->map->name);
}

static int choose_types(const struct output_plan *plan, const struct bpf_file *file,
			struct error *err)
{
	size_t nr_own = 0;

	evlist__for_each(evsel, plan->evlist)
		nr_own += is_output_of(evsel, file) && !is_stdout(evsel->output->map);
	evlist__for_each(evsel, plan->evlist) {
		bool is_text;

		if (!is_output_of(evsel, file))
			continue;
		is_text = is_stdout(evsel->output->map);
		if (output_type__choose(evsel, file, plan->opts, nr_own == 1 && !is_text, err))
			return error__code(err);
		if (!evsel->output->typed && !is_text)
			output_type__explain_bytes(evsel, file, plan->opts);
	}
	return 0;
}

int outputs__add_object(const struct output_plan *plan, const struct bpf_file *file,
			struct error *err)
{
	vec__for_each(map, &file->maps) {
		if (add_map(plan, file, map, err))
			return error__code(err);
	}
	if (!plan->untyped && choose_types(plan, file, err))
		return error__code(err);
	/* An event has one format, and the records of a second map might not fit it. */
	vec__for_each(entry, plan->arrays) {
		const struct bpf_output *output = entry->evsel->output;

		if (output && output->map && output->map != entry->map && output->typed) {
			error__set(err, EINVAL, "%s and %s cannot share the typed event %s",
				   output->map->name, entry->map->name, entry->evsel->name);
			return error__hint(err, "leave out the map: terms, and each gets its own");
		}
	}
	return 0;
}

static bool id_is_taken(const struct evlist *evlist, u16 id)
{
	evlist__for_each(evsel, evlist) {
		if (evsel->tev && evsel->tev->id == id)
			return true;
	}
	return false;
}

int outputs__finish(const struct output_plan *plan, struct error *err)
{
	/* Count down: the kernel's IDs count up, and perf 6.1 accepts none above this. */
	u16 id = UINT16_MAX;

	if (output_opts__check(plan->opts, plan->evlist, err))
		return error__code(err);
	evlist__for_each(evsel, plan->evlist) {
		struct bpf_output *output = evsel->output;

		if (!output || !output->typed)
			continue;
		while (id_is_taken(plan->evlist, id))
			id--;
		output->format_id = id--;
		payload_type__format(&output->type,
				     evsel->tev ? evsel->tev->event :
				     text__after(evsel->name, OUTPUT_SYSTEM ":") ?:
										   output->map->name,
				     output->format_id, &output->format);
		if (output->format.failed)
			return error__nomem(err);
	}
	return 0;
}

void outputs__settle(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		struct sent_counts counts;

		if (evsel->kind != EVSEL_OUTPUT && evsel->kind != EVSEL_RINGBUF)
			continue;
		counts = gate__read_map_counts(evsel->output->map);
		evsel->ledger.foreign = counts.foreign;
		if (evsel->output->map->counts_index < GATE_MAPS_MAX)
			evsel->ledger.lost[LOSS_RINGBUF_FULL] = counts.refused;
	}
}

void outputs__warn(const struct evlist *evlist)
{
	evlist__for_each(evsel, evlist) {
		const struct bpf_output *output = evsel->output;
		const char *name = evsel->name;

		if (!output)
			continue;
		if (output->misfits)
			pr_warning("%s: %" PRIu64
				   " records do not fit the type, of %u bytes; one had about %u",
				   name, output->misfits, output->type.layout.size,
				   output->misfit_size);
		if (evsel->ledger.lost[LOSS_TOO_LONG])
			pr_warning("%s: %" PRIu64 " samples are lost for being longer than 64 KiB",
				   name, evsel->ledger.lost[LOSS_TOO_LONG]);
		if (evsel->kind == EVSEL_RINGBUF && evsel->ledger.loss_unknown) {
			pr_warning(
				"%s: the ring buffer filled up, and the kernel does not count what it refused",
				name);
			pr_hint("raise its max_entries, or use a perf event array, whose losses are counted");
		} else if (evsel->kind == EVSEL_RINGBUF && evsel->ledger.lost[LOSS_RINGBUF_FULL]) {
			pr_warning("%s: the ring buffer had no room for %" PRIu64 " record%s", name,
				   evsel->ledger.lost[LOSS_RINGBUF_FULL],
				   text__plural(evsel->ledger.lost[LOSS_RINGBUF_FULL]));
			pr_hint("give it more bytes with --map-size %s=N", output->map->name);
		}
	}
}
