// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/span-ends.h"

#include "util/base/log.h"
#include "util/base/text.h"
#include "util/code/machine-code.h"
#include "util/image/places.h"
#include "util/probe/uprobe.h"

#define FORCE_HINT "in perf's dialect, force=yes; uses a return probe all the same"

/* The number of functions that one warning applies to, and the label of the first. */
struct tally {
	size_t nr;
	const char *label;
};

struct search {
	struct probe_trace_event *end; /* the end event that sites are being added to */
	struct tally unknown, leaving;
};

static void tally__add(struct tally *tally, const struct probe_trace_point *entry)
{
	tally->nr++;
	tally->label = tally->label ?: entry->label;
}

static int copy_site(struct probe_trace_event *end, const struct probe_trace_point *entry,
		     struct error *err)
{
	struct probe_trace_point *site = vec__push(&end->sites);

	if (!site)
		return error__nomem(err);
	*site = (struct probe_trace_point){ .where = strdup(entry->where),
					    .offset = entry->offset,
					    .label = strdup(entry->label),
					    .binary = entry->binary,
					    .function = entry->function,
					    .ip = entry->ip,
					    .entry = entry->entry };
	return site->where && site->label ? 0 : error__nomem(err);
}

static int add_return(struct probe_trace_event *end, const struct probe_trace_point *entry,
		      u64 addr, struct error *err)
{
	const struct func_symbol *function = image__function_at(&entry->binary->image, addr);
	const struct place place = { addr, .function = function ? *function : entry->function };
	struct probe_trace_point *site = vec__push(&end->sites);

	if (!site || !(site->label = place__label(&place)))
		return error__nomem(err);
	if (uprobe__locate(site, entry->binary, addr, err))
		return error__code(err);
	/* Drop a return that is also the entry: the two probes could run in either order. */
	if (site->offset == entry->offset)
		probe_trace_point__exit(&end->sites.items[--end->sites.nr]);
	return 0;
}

/* Returns the FUNCTION.cold symbol at @addr, or NULL. Compilers move unlikely paths there. */
static const struct func_symbol *cold_part(const struct probe_trace_point *entry, u64 addr)
{
	const struct func_symbol *part = image__function_at(&entry->binary->image, addr);
	size_t len;

	return part && func_symbol__piece(part->name, &len) == FUNCTION_COLD ? part : NULL;
}

static int add_returns(struct search *search, const struct probe_trace_point *entry,
		       struct error *err)
{
	const struct func_symbol *cold = NULL;
	struct function_exits exits = {};
	struct machine_code code;
	bool known, leaves = false;
	int ret = 0;

	machine_code__init(&code, &entry->binary->file);
	known = machine_code__find_exits(&code, entry->function.addr, entry->function.size, &exits);
	vec__for_each(target, &exits.jumps) {
		const struct func_symbol *part = cold_part(entry, *target);

		cold = cold ?: part;
		leaves |= !part;
	}
	if (known && cold)
		known = machine_code__find_exits(&code, cold->addr, cold->size, &exits);
	if (!known || leaves)
		tally__add(known ? &search->leaving : &search->unknown, entry);
	for (size_t i = 0; known && !ret && i < exits.returns.nr; i++)
		ret = add_return(search->end, entry, exits.returns.items[i], err);
	function_exits__exit(&exits);
	machine_code__exit(&code);
	return ret;
}

static int add_end(struct search *search, struct probe_set *set,
		   const struct probe_trace_event *start, tevs_t *ends, struct error *err)
{
	char *name = text__printf("%s__return", start->event);
	int ret = 0;

	search->end =
		name ? probe_set__new_event(set, start->ops, start->group, name, NULL, ends) : NULL;
	free(name);
	if (!search->end)
		return error__nomem(err);
	search->end->start = start;
	search->end->retprobe = !start->ends_at_returns;
	search->end->point_sites = start->point_sites;
	vec__for_each(entry, &start->sites)
		ret = ret			     ?:
			      start->ends_at_returns ? add_returns(search, entry, err) :
						       copy_site(search->end, entry, err);
	ends->nr -= !search->end->sites.nr;
	return ret;
}

static void warn(const struct tally *tally, const char *what)
{
	if (tally->nr == 1)
		pr_warning("%s %s", tally->label, what);
	else if (tally->nr)
		pr_warning("%s, like %zu more of the functions, %s", tally->label, tally->nr - 1,
			   what);
}

int span_ends__find(struct probe_set *set, const tevs_t *starts, tevs_t *ends, struct error *err)
{
	struct search search = {};

	vec__for_each(start, starts) {
		if (add_end(&search, set, *start, ends, err))
			return error__code(err);
	}
	if (!ends->nr) {
		error__set(
			err, EOPNOTSUPP,
			"%s has no return instruction that can be probed, and a return probe could crash this program",
			starts->items[0]->sites.items->label);
		return error__hint(err, "time the function that it jumps to; " FORCE_HINT);
	}
	warn(&search.unknown, "has code that cannot be decoded, so its calls count as unfinished");
	warn(&search.leaving,
	     "can leave by a jump to another function, and such calls count as unfinished");
	return 0;
}
