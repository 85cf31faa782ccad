// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/sites.h"

#include <stdio.h>
#include <string.h>

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/fetch/site-args.h"
#include "util/image/debuginfo.h"
#include "util/spec/section-event.h"
#include "util/sym/demangle.h"

struct making {
	const struct site_maker *maker;
	tevs_t *tevs;
	size_t first; /* index in @tevs of this probe point's first event */
	size_t nr_places;
	VEC(char *) names; /* the name that was requested for each of those events */
	struct site_args args;
	/* The number of sites at which an argument has no value, and a message about the first. */
	size_t nr_lacking;
	char lack[512];
	bool has_value[PROBE_ARGS_MAX];
};

/* Returns the name of the event that @place belongs to, or NULL. The caller frees the name. */
static char *name_event(const struct making *making, const struct place *place)
{
	const struct section_spec *spec = making->maker->spec;
	const char *function =
		place->inlined ? dwarf_diename(&place->instance->die) : place->function.name;
	char *plain, *name;
	size_t len;

	if (!spec->point.event_per_function || !perf_probe_point__is_glob(&spec->point) ||
	    !function)
		return text__printf("%s%s", spec->name,
				    spec->point.retprobe && !spec->prefix ? "__return" : "");
	func_symbol__piece(function, &len);
	function = strndupa(function, len);
	plain = demangle(function, false);
	name = section_event__name(plain ?: function, spec->point.retprobe);
	free(plain);
	return name;
}

/*
 * Sets @tev to the event with @name and the current fields, adding one if needed. Consumes @name.
 */
static int findnew_event(struct making *making, char *name, struct probe_trace_event **tev,
			 struct error *err)
{
	const struct section_spec *spec = making->maker->spec;
	bool has_sibling = false;

	if (!name || vec__reserve(&making->names, 1)) {
		free(name);
		return error__nomem(err);
	}
	for (size_t i = 0; i < making->names.nr; i++) {
		*tev = making->tevs->items[making->first + i];
		if (strcmp(making->names.items[i], name) != 0)
			continue;
		if (probe_trace_event__has_fields(*tev, making->args.fields, making->args.nr)) {
			free(name);
			return 0;
		}
		has_sibling = true;
	}
	vec__append(&making->names, name);
	/* At a return probe, the BPF program cannot tell which function is returning. */
	if (has_sibling && spec->point.retprobe && !spec->point.one_line) {
		error__set(err, EINVAL, "the functions that it matches return different types");
		return error__hint(err, "give one for them all, as in $retval:s32");
	}
	*tev = probe_set__new_event(
		making->maker->set, probe_ops__of(spec), PERF_BPF_PROBE_GROUP, name,
		spec->point.unrecorded ? NULL : perf_probe_point__name(&spec->point), making->tevs);
	if (!*tev || probe_trace_event__add_fields(*tev, making->args.fields, making->args.nr))
		return error__nomem(err);
	(*tev)->retprobe = spec->point.retprobe;
	(*tev)->ends_at_returns = making->maker->ends_at_returns;
	(*tev)->point_sites = making->nr_places;
	return 0;
}

static void note_lacks(struct making *making, const char *label)
{
	const struct site_args *args = &making->args;
	bool lacking = false;

	for (size_t i = 0; i < args->nr; i++) {
		making->has_value[i] |= !args->missing[i];
		lacking |= args->missing[i] != NULL;
		if (args->missing[i] && !*making->lack)
			snprintf(making->lack, sizeof(making->lack), "at %.200s, %s %s", label,
				 args->fields[i].name, args->missing[i]);
	}
	making->nr_lacking += lacking;
}

static void drop_overwritten(struct site_args *args, const struct skipped_code *skipped)
{
	for (size_t i = 0; i < args->nr; i++) {
		struct probe_fetch *fetch = &args->fetches[i];

		if ((skipped->writes_memory && fetch->nr_loads) ||
		    (fetch->base == FETCH_REGISTER && skipped->registers >> fetch->value & 1)) {
			*fetch = (struct probe_fetch){ .base = FETCH_MISSING };
			args->missing[i] =
				"may be overwritten by an instruction that cannot be probed";
		}
	}
}

static int resolve_args(struct making *making, const struct place *place, struct error *err)
{
	const struct site_maker *maker = making->maker;
	const struct perf_probe_point *point = &maker->spec->point;
	struct scope scope = {};
	int ret = 0;

	if (site_args__need_scope(point))
		ret = maker->read_scope(maker, place, site_args__name_variables(point), &scope,
					err);
	scope.on_c_entry = place__is_entry(place) && !maker->other_abi;
	making->args.nr = 0;
	ret = ret ?: site_args__resolve(&making->args, point, &scope, err);
	if (!ret && !point->retprobe)
		drop_overwritten(&making->args, &place->skipped);
	scope__exit(&scope);
	return ret;
}

static int add_site(struct making *making, const struct place *place, struct error *err)
{
	const struct site_args *args = &making->args;
	struct probe_trace_event *tev = NULL;
	struct probe_trace_point *site;

	if (resolve_args(making, place, err) ||
	    findnew_event(making, name_event(making, place), &tev, err))
		return error__code(err);
	site = vec__push(&tev->sites);
	if (!site)
		return error__nomem(err);
	site->function = place->function;
	site->label = place__label(place);
	site->fetches = calloc(args->nr + 1, sizeof(*site->fetches));
	if (!site->label || !site->fetches)
		return error__nomem(err);
	memcpy(site->fetches, args->fetches, args->nr * sizeof(*site->fetches));
	note_lacks(making, site->label);
	return making->maker->locate(making->maker, place, site, args->nr, err);
}

/*
 * Reports arguments that have no value. A site that lacks a value is kept, with a warning, so that
 * the hit count stays right. An ARG that has no value at any site is an error.
 */
static int report_lacks(const struct making *making, const places_t *places, struct error *err)
{
	const struct perf_probe_point *point = &making->maker->spec->point;
	size_t index = 0;

	vec__for_each(arg, &point->args) {
		if (arg->kind == PROBE_ARG_PARAMS || arg->kind == PROBE_ARG_VARS)
			break;
		if (!making->has_value[index])
			return error__set(err, ENODATA, "argument \"%s\": it %s", arg->text,
					  making->args.missing[index]);
		index++;
	}
	if (making->nr_lacking) {
		pr_warning("%s lacks a value at %zu of %zu sites: %s",
			   perf_probe_point__name(point), making->nr_lacking, places->nr,
			   making->lack);
		pr_hint("there the field is 0, and the program's err is set if it is one of the first three");
	}
	return 0;
}

int sites__make(const struct site_maker *maker, const places_t *places, tevs_t *tevs,
		struct error *err)
{
	struct making making = {
		.maker = maker, .tevs = tevs, .first = tevs->nr, .nr_places = places->nr
	};
	int ret = 0;

	vec__for_each(place, places)
		ret = ret ?: add_site(&making, place, err);
	vec__for_each(name, &making.names)
		free(*name);
	vec__exit(&making.names);
	return ret ?: report_lacks(&making, places, err);
}
