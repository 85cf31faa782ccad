/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The maps and globals of a run's objects, as stat and record --maps show them.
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
	const char *sort; /* a column's name, or NULL */
	u64 top;	  /* rows or histograms of each, or 0 for all */
	terms_t hists;	  /* MAP for powers of two, or MAP=STEP */
	bool clear;
	bool json;
	bool folded;
	const char *flamegraph; /* a path, "-" or NULL */
};

/* Whether the output is folded stacks or a picture, to which nothing may be added. */
static inline bool table_opts__only_stacks(const struct table_opts *opts)
{
	return opts->folded || (opts->flamegraph && strcmp(opts->flamegraph, "-") == 0);
}

/* All zeroes is an empty set. */
struct tables {
	const struct table_opts *opts;
	table_list_t all;
	bool has_stacks; /* and so tables__add_task_record() is needed */
	struct live_machine *live;
};

/*
 * Adds the maps of the object at @path. @btf may be NULL. Both it and @maps must outlive @tables. A
 * map whose type cannot be shown gets a warning.
 */
int tables__add_maps(struct tables *tables, const struct btf *btf, const char *path,
		     const map_list_t *maps, struct error *err);
/* The same for a loaded object, whose maps tables__print() is to read. */
int tables__add_object(struct tables *tables, const struct bpf_object *object, const char *path,
		       const map_list_t *maps, struct error *err);
/* Whether tables__add_maps() tries to make tables of @map. */
bool tables__would_show(const struct btf *btf, const struct loaded_map *map);
/* Whether any table is made of @map. */
bool tables__show_map(const struct tables *tables, const struct loaded_map *map);
/* After the last object: applies the options that name a map or a column. */
int tables__apply_options(struct tables *tables, struct error *err);

/*
 * Adds @snapshots as text, or as the JSON members "maps" and "globals". This needs no kernel.
 * @machine names the frames, and may be NULL unless @has_stacks is set.
 */
int tables__render(struct tables *tables, const struct snapshots *snapshots,
		   struct machine *machine, struct buf *out, struct error *err);

/*
 * Takes COMM, FORK, EXIT and MMAP2 records, roughly in time order, to name user frames by. Those
 * of processes that ran before the start have the time 0. Does nothing unless @has_stacks is set.
 */
void tables__add_task_record(struct tables *tables, const struct perf_event_header *record,
			     u64 time);
/* Reads the loaded maps, and renders them. */
int tables__print(struct tables *tables, struct buf *out, struct error *err);

/* Warns of maps that have been seen full. */
void tables__warn(const struct tables *tables);
void tables__exit(struct tables *tables);

#endif
