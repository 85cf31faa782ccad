// SPDX-License-Identifier: GPL-2.0-only
#include "util/record/counters.h"

#include <bpf/bpf.h>
#include <string.h>
#include <unistd.h>

#include "util/base/log.h"
#include "util/record/session.h"

/* What says which event it is, and nothing about sampling. */
static struct perf_event_attr counting_attr(const struct perf_event_attr *like)
{
	return (struct perf_event_attr){
		.type = like->type,
		.config = like->config,
		.config1 = like->config1,
		.config2 = like->config2,
		.bp_type = like->bp_type,
		.exclude_user = like->exclude_user,
		.exclude_kernel = like->exclude_kernel,
		.exclude_hv = like->exclude_hv,
		.exclude_guest = like->exclude_guest,
	};
}

/* The map keeps the event alive. */
static int fill_one(struct evsel *counter, const struct loaded_map *map, u32 cpu, struct error *err)
{
	int fd = evsel__open(counter, ANY_TASK, cpu, err), ret = 0;

	if (fd < 0)
		return fd;
	if (bpf_map_update_elem(map->fd, &cpu, &fd, BPF_ANY))
		ret = error__sys(err, errno, "cannot put %s at the index of CPU %u", counter->name,
				 cpu);
	close(fd);
	return ret;
}

/* A kernel probe runs on every CPU, whichever the target has. */
static int fill(const struct evsel *like, const struct loaded_map *map, const struct map_term *term,
		struct error *err)
{
	struct evsel counter = { .core.attr = counting_attr(&like->core.attr),
				 .name = strdup(like->name),
				 .tev = like->tev };
	struct perf_cpu_map *cpus = NULL;
	struct perf_cpu cpu;
	int index, ret = counter.name ? cpus__online(&cpus, NULL, err) : error__nomem(err);

	if (!ret) {
		perf_cpu_map__for_each_cpu(cpu, index, cpus) {
			if (!ret && map_term__has_index(term, cpu.cpu) &&
			    (!like->pmu_cpus || perf_cpu_map__has(like->pmu_cpus, cpu)))
				ret = fill_one(&counter, map, cpu.cpu, err);
		}
	}
	perf_cpu_map__put(cpus);
	free(counter.name);
	return ret;
}

static int add_term(struct session *session, const struct map_term *term, struct error *err)
{
	const struct loaded_map *map =
		map_list__find(&session__newest_object(session)->maps, term->map);
	struct evsel *evsel = evlist__find(&session->evlist, term->value);
	int ret;

	if (!map)
		return error__set(err, ENOENT, "the object has no map called %s", term->map);
	if (map->type != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
		return error__set(err, EINVAL, "the map is no perf event array");
	if (map_term__check_indices(term, map->max_entries, err))
		return error__code(err);
	if (outputs__takes_term(&session->evlist, term))
		return 0;
	if (evsel)
		return fill(evsel, map, term, err);
	evsel = evsel__from_text(term->value, &(struct sampling){}, &session->target, err);
	if (!evsel)
		return error__hint(
			err,
			"give a counter such as cycles, or the name of an event that comes before the object");
	ret = fill(evsel, map, term, err);
	evsel__delete(evsel);
	return ret;
}

static bool is_named(const struct event_spec *spec, const struct loaded_map *map)
{
	vec__for_each(term, &spec->map_terms) {
		if (term->kind == MAP_TERM_EVENT && strcmp(term->map, map->name) == 0)
			return true;
	}
	return false;
}

int counters__add_object(struct session *session, struct error *err)
{
	const struct session_object *object = session__newest_object(session);
	const char *path = bpf__path(object->file);

	vec__for_each(term, &object->spec->map_terms) {
		if (term->kind == MAP_TERM_EVENT && add_term(session, term, err))
			return error__prefix(err, "%s: map:%s.event", path, term->map);
	}
	vec__for_each(map, &object->maps) {
		if (!map->read || map->sent_to || is_named(object->spec, map))
			continue;
		pr_warning("%s: the map %s has no counter, so every read of it fails", path,
			   map->name);
		pr_hint("give it one, as in %s/map:%s.event=cycles/", path, map->name);
	}
	return 0;
}
