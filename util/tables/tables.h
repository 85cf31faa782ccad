/* SPDX-License-Identifier: GPL-2.0-only */
/* The maps and globals of a run's objects, as stat and record --maps show them. */
#ifndef UTIL_TABLES_TABLES_H
#define UTIL_TABLES_TABLES_H

#include "util/tables/stack-names.h"
#include "util/tables/table.h"

struct bpf_object;

struct table_opts {
	bool shown;
	const char *sort; /* a column's name, or NULL */
	u64 top;	  /* rows or histograms of each, or 0 for all */
	terms_t hists;	  /* MAP for powers of two, or MAP=STEP */
	bool clear;
	bool json;
};

/* All zeroes is an empty set. */
struct tables {
	const struct table_opts *opts;
	VEC(struct table) all;
	bool has_stacks; /* and so tables__add_task_record() is needed */
	struct stack_names names;
};

/* @maps must outlive @tables. A map whose type cannot be shown gets a warning. */
int tables__add_object(struct tables *tables, const struct bpf_object *object, const char *path,
		       const map_list_t *maps, struct error *err);
/* Whether any table is made of @map. */
bool tables__show_map(const struct tables *tables, const struct loaded_map *map);
/*
 * Takes COMM, FORK, EXIT and MMAP2 records, roughly in time order, to name user frames by. Those
 * of processes that ran before the start have the time 0. Does nothing unless @has_stacks is set.
 */
void tables__add_task_record(struct tables *tables, const struct perf_event_header *record,
			     u64 time);
/* After the last object: applies the options that name a map or a column. */
int tables__apply_options(struct tables *tables, struct error *err);
/* Reads them all, and adds them as text, or as the JSON members "maps" and "globals". */
int tables__print(struct tables *tables, struct buf *out, struct error *err);
/* Warns of maps that have been seen full. */
void tables__warn(const struct tables *tables);
void tables__exit(struct tables *tables);

#endif
