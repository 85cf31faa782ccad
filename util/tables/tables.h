/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Shows the maps and global variables of a run's BPF objects, for stat and record --maps.
 *
 *	maps ─ map-read ─▶ snapshots ─ table, by BTF ─▶ rows ─ table-text or table-json ─▶
 *	                                 task records ─▶ machine ─ stack-cell ─┘
 */
#ifndef UTIL_TABLES_TABLES_H
#define UTIL_TABLES_TABLES_H

#include "util/spec/term.h"
#include "util/tables/live-machine.h"
#include "util/tables/table.h"

struct bpf_object;

struct table_opts {
	bool shown;
	const char *sort; /* the name of the column to sort by, or NULL */
	u64 top;	  /* the most rows or histograms to show of each table, or 0 for all */
	terms_t hists;	  /* --hist: MAP for powers of two, or MAP=STEP */
	bool clear;
	bool json;
	bool folded;
	const char *flamegraph; /* a path, "-" or NULL */
};

/* Whether standard output carries folded stacks or an SVG, so that nothing else may go there. */
static inline bool table_opts__only_stacks(const struct table_opts *opts)
{
	return opts->folded || (opts->flamegraph && strcmp(opts->flamegraph, "-") == 0);
}

/* The tables of all objects. A zeroed struct is empty. */
struct tables {
	const struct table_opts *opts;
	table_list_t all;
	bool has_stacks; /* has stacks or symbols, and so needs tables__add_task_record() */
	struct live_machine *live;
};

/*
 * Adds tables for the @maps of the object at @path. @btf may be NULL. @btf and @maps must outlive
 * @tables. A map whose type cannot be shown is skipped with a warning.
 */
int tables__add_maps(struct tables *tables, const struct btf *btf, const char *path,
		     const map_list_t *maps, struct error *err);
/* Like tables__add_maps(), for a loaded @object whose maps tables__print() will read. */
int tables__add_object(struct tables *tables, const struct bpf_object *object, const char *path,
		       const map_list_t *maps, struct error *err);
/* Whether tables__add_maps() would try to make tables from @map. */
bool tables__would_show(const struct btf *btf, const struct loaded_map *map);
/* Whether any table in @tables comes from @map. */
bool tables__show_map(const struct tables *tables, const struct loaded_map *map);
/* Applies the options that name a map or a column. Call it after adding the last object. */
int tables__apply_options(struct tables *tables, struct error *err);

/*
 * Appends @snapshots to @out as text, or as the JSON members "maps" and "globals". Reads no map
 * from the kernel. @machine resolves frames, and may be NULL unless @tables->has_stacks is set.
 */
int tables__render(struct tables *tables, const struct snapshots *snapshots,
		   struct machine *machine, struct buf *out, struct error *err);

/*
 * Takes the task records that are needed to resolve user frames, roughly in time order. It uses
 * PERF_RECORD_FORK and PERF_RECORD_MMAP2, and ignores the rest. @time is 0 for processes that were
 * running before the start. Does nothing unless @tables->has_stacks is set.
 */
void tables__add_task_record(struct tables *tables, const struct perf_event_header *record,
			     u64 time);
/* Reads the loaded maps, and renders them. */
int tables__print(struct tables *tables, struct buf *out, struct error *err);

/* Warns of each map that was full when it was read. */
void tables__warn(const struct tables *tables);
void tables__exit(struct tables *tables);

#endif
