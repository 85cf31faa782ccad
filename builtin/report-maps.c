// SPDX-License-Identifier: GPL-2.0-only
#include "builtin/report-maps.h"

#include "util/base/put.h"
#include "util/tables/stored-maps.h"

/*
 * Reads all the records, so that the analysis has the memory mappings of every process, including
 * those that exited. Stacks in BPF maps are symbolized with those mappings.
 */
static int read_to_end(struct reading *reading, struct error *err)
{
	int ret;

	if (reading->analysis)
		return 0;
	reading->conf.stacks.callchains = false;
	if (reading__start_analysis(reading, err))
		return error__code(err);
	reading->analysis->machine.keeps_maps = true;
	while ((ret = analysis__next(reading->analysis, err)) > 0)
		;
	if (!ret && !reading->reader->input.size &&
	    machine__read_annexes(&reading->analysis->machine, reading->reader))
		return error__nomem(err);
	return ret;
}

static int explain_absence(const struct reader *reader, struct error *err)
{
	error__set(err, ENODATA, "%s holds no maps or globals", reader->name);
	if (reader->unfinished)
		return error__hint(err,
				   "they are written last, and its recorder never finished it");
	return error__hint(err,
			   "'perf bpf record' keeps those of its objects; 0.1.0 and perf do not");
}

static int print(struct reading *reading, struct stored_maps *stored, struct error *err)
{
	const bool json = stored->tables.opts->json;
	const bool only_stacks = table_opts__only_stacks(stored->tables.opts);
	struct reader *reader = reading->reader;
	struct buf *out = &reading->out.buf;
	int ret;

	/* In a pipe, the stored maps come after all the samples. */
	if (!reader->input.size && read_to_end(reading, err))
		return error__code(err);
	if (stored_maps__read(stored, reader))
		return error__nomem(err);
	if (!stored->tables.all.nr && reader->input.damage.code)
		return 0;
	if (!stored->objects.nr)
		return explain_absence(reader, err);
	if (tables__apply_options(&stored->tables, err) ||
	    (stored->tables.has_stacks && read_to_end(reading, err)))
		return error__code(err);
	if (!only_stacks)
		reading__start_printing(reading);
	put__text(out, json ? "{" : "");
	ret = tables__render(&stored->tables, &stored->snapshots,
			     reading->analysis ? &reading->analysis->machine : NULL, out, err);
	put__text(out, json ? "}\n" : only_stacks ? "" : "\n");
	tables__warn(&stored->tables);
	return ret;
}

int report_maps__take(struct report_maps *maps, int id, const char *value, struct error *err)
{
	if (id == OPT_HIST)
		return vec__append(&maps->hists, value) ? error__nomem(err) : 0;
	return id >= OPT_SORT ? table_options__take(id, value, &maps->opts, err) : 0;
}

int report_maps__print(struct report_maps *maps, struct reading *reading, struct error *err)
{
	struct stored_maps stored = { .tables.opts = &maps->opts };
	int ret;

	vec__for_each(hist, &maps->hists) {
		if (table_options__take(OPT_HIST, *hist, &maps->opts, err))
			return error__prefix(err, "--hist");
	}
	ret = print(reading, &stored, err);
	stored_maps__exit(&stored);
	return ret;
}

void report_maps__exit(struct report_maps *maps)
{
	terms__exit(&maps->opts.hists);
	vec__exit(&maps->hists);
}
