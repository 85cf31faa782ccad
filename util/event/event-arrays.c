// SPDX-License-Identifier: GPL-2.0-only
#include "util/event/event-arrays.h"

#include <bpf/bpf.h>
#include <string.h>

#include "util/base/log.h"

bool event_arrays__term_is_output(const struct evlist *evlist, const struct map_term *term)
{
	const struct evsel *evsel = evlist__find(evlist, term->value);

	return evsel ? evsel__is_software(evsel, PERF_COUNT_SW_BPF_OUTPUT) && !evsel->tev :
		       strcmp(term->value, "bpf-output") == 0;
}

static struct evsel *new_counter(const struct evlist *evlist, const char *name, struct error *err)
{
	const struct evsel *earlier = evlist__find(evlist, name);
	struct evsel *counter = earlier ? evsel__new_map_counter(earlier) :
					  evsel__from_text(name, &(struct sampling){}, err);

	if (counter)
		counter->kind = EVSEL_MAP_COUNTER;
	else if (earlier)
		error__nomem(err);
	else
		error__hint(
			err,
			"give a counter such as cycles, or the name of an event that comes before the object");
	return counter;
}

static int add_term(event_arrays_t *arrays, struct evlist *evlist, const struct bpf_file *file,
		    const struct map_term *term, struct error *err)
{
	struct event_array_entry entry = { .map = map_list__find(&file->maps, term->map),
					   .term = term };

	if (!entry.map)
		return error__set(err, ENOENT, "the object has no map called %s", term->map);
	if (entry.map->type != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
		return error__set(err, EINVAL, "the map is no perf event array");
	if (map_term__check_indices(term, entry.map->max_entries, err))
		return error__code(err);
	if (event_arrays__term_is_output(evlist, term))
		return 0;
	entry.evsel = new_counter(evlist, term->value, err);
	if (evlist__add(evlist, entry.evsel, err))
		return error__code(err);
	return vec__append(arrays, entry) ? error__nomem(err) : 0;
}

static bool is_named(const struct event_spec *spec, const struct loaded_map *map)
{
	vec__for_each(term, &spec->map_terms) {
		if (term->kind == MAP_TERM_EVENT && strcmp(term->map, map->name) == 0)
			return true;
	}
	return false;
}

int event_arrays__add_counters(event_arrays_t *arrays, struct evlist *evlist,
			       const struct bpf_file *file, struct error *err)
{
	vec__for_each(term, &file->spec->map_terms) {
		if (term->kind == MAP_TERM_EVENT && add_term(arrays, evlist, file, term, err))
			return error__prefix(err, "%s: map:%s.event", file->path, term->map);
	}
	vec__for_each(map, &file->maps) {
		if (!map->read || map->sent_to || is_named(file->spec, map))
			continue;
		pr_warning("%s: the map %s has no counter, so every read of it fails", file->path,
			   map->name);
		pr_hint("give it one, as in %s/map:%s.event=cycles/", file->path, map->name);
	}
	return 0;
}

static bool has_index(const struct event_array_entry *entry, u32 index)
{
	return !entry->term || map_term__has_index(entry->term, index);
}

static int put(const struct event_array_entry *entry, const struct event_fd *event,
	       struct error *err)
{
	const int fd = event_fd__fd(event);
	const u32 index = event->cpu;

	if (index >= entry->map->max_entries)
		return error__set(err, E2BIG, "the map %s has no place for CPU %u",
				  entry->map->name, index);
	if (bpf_map_update_elem(entry->map->fd, &index, &fd, BPF_ANY))
		return error__sys(err, errno, "cannot put %s into the map %s", entry->evsel->name,
				  entry->map->name);
	return 0;
}

/*
 * Opens the counter on every online CPU, because a kernel probe also runs on CPUs outside the
 * target. The map holds a reference to each event, so the fds are closed.
 */
static int fill_with_counter(const struct event_array_entry *entry, struct error *err)
{
	const struct perf_cpu_map *pmu_cpus = entry->evsel->pmu_cpus;
	struct perf_cpu_map *cpus;
	struct perf_cpu cpu;
	int index, ret = 0;

	if (cpus__online(&cpus, NULL, err))
		return error__code(err);
	perf_cpu_map__for_each_cpu(cpu, index, cpus) {
		struct event_fd event = { .evsel = entry->evsel, .cpu = cpu.cpu };

		if (ret || !has_index(entry, cpu.cpu) ||
		    (pmu_cpus && !perf_cpu_map__has(pmu_cpus, cpu)))
			continue;
		ret = event_fd__open(&event, ANY_TASK, NULL, err) ?: put(entry, &event, err);
		event_fd__close(&event);
	}
	perf_cpu_map__put(cpus);
	return ret ? error__prefix(err, "map:%s.event", entry->map->name) : 0;
}

int event_arrays__fill(const event_arrays_t *arrays, const struct event_fds *fds, struct error *err)
{
	vec__for_each(entry, arrays) {
		if (entry->evsel->kind == EVSEL_MAP_COUNTER && fill_with_counter(entry, err))
			return error__code(err);
		vec__for_each(event, &fds->all) {
			if (event->evsel == entry->evsel && has_index(entry, event->cpu) &&
			    put(entry, event, err))
				return error__code(err);
		}
	}
	return 0;
}
