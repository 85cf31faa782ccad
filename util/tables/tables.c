// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/tables.h"

#include <bpf/libbpf.h>
#include <string.h>

#include "util/analyze/frames.h"
#include "util/base/log.h"
#include "util/base/text.h"
#include "util/btf/marks.h"
#include "util/print/out-file.h"
#include "util/tables/histogram.h"
#include "util/tables/map-read.h"
#include "util/tables/roles.h"
#include "util/tables/table-print.h"

#define HEADER_MAP_PREFIX "perf_bpf_"

struct adding {
	struct tables *tables;
	const char *path;
	const struct btf *btf; /* or NULL */
	const map_list_t *maps;
};

static struct table *find_table(const struct tables *tables, const char *name)
{
	vec__for_each(table, &tables->all) {
		if (strcmp(table->name, name) == 0)
			return table;
	}
	return NULL;
}

static int describe(struct layout *layout, const struct btf *btf, u32 type, u32 size,
		    const char *name, struct error *err)
{
	if (type && btf__resolve_size(btf, type) == size)
		return layout__init(layout, btf, type, "", name, err);
	return layout__init_untyped(layout, size, name, err);
}

static int describe_map(const struct adding *adding, struct table *table, struct error *err)
{
	const struct loaded_map *map = table->map;

	if (describe(&table->key, adding->btf, map->key_type, map->key_size, "key", err) ||
	    describe(&table->value, adding->btf, map->value_type, map->value_size, "value", err))
		return error__code(err);
	if (loaded_map__is_per_cpu(map) && !table->value.btf && table->value.fields.items->is_array)
		return error__set(err, EINVAL,
				  "its CPUs' values cannot be added up without a type");
	return 0;
}

static int apply_marks(const struct adding *adding, struct table *table, const char *name,
		       struct error *err)
{
	u32 step = marks__number(adding->btf, "linear", name);

	if (roles__assign(table, adding->maps, err))
		return error__code(err);
	vec__for_each(column, &table->columns)
		adding->tables->has_stacks |= column->stacks || column->field->form == FORM_SYMBOL;
	if (step || marks__find(adding->btf, "log2", name))
		return table__make_histogram(table, step, err);
	return 0;
}

/* Takes ownership of @table. @described is the result of building its layouts. */
static int add_table(const struct adding *adding, struct table *table, const char *name,
		     int described, struct error *err)
{
	struct tables *tables = adding->tables;
	int ret = 0;

	table->name = strdup(name);
	for (int number = 1; table->name && find_table(tables, table->name); number++) {
		free(table->name);
		table->name = text__printf("%s_%d", name, number);
	}
	if (!table->name) {
		table__exit(table);
		return error__nomem(err);
	}
	if (described || table__add_columns(table, err))
		pr_warning("%s: %s is not shown: %s", adding->path, name, err->message);
	else if (apply_marks(adding, table, name, err))
		ret = error__prefix(err, "%s", adding->path);
	else if (vec__append(&tables->all, *table))
		ret = error__nomem(err);
	else
		return 0;
	table__exit(table);
	return ret;
}

static int add_globals(const struct adding *adding, const struct loaded_map *map, struct error *err)
{
	const struct btf *btf = adding->btf;
	const struct btf_type *section = btf ? btf__type_by_id(btf, map->value_type) : NULL;
	int ret = 0;

	if (!section || !btf_is_datasec(section)) {
		pr_warning("%s: its globals are not shown, since it was compiled without -g",
			   adding->path);
		return 0;
	}
	for (u32 i = 0; !ret && i < btf_vlen(section); i++) {
		const struct btf_var_secinfo *place = btf_var_secinfos(section) + i;
		const struct btf_type *var = btf__type_by_id(btf, place->type);
		const char *name = btf_type__name(btf, var);
		struct table table = { .map = map, .is_global = true, .offset = place->offset };

		if (text__after(name, MARK_PREFIX) || marks__unused_struct(btf, var) ||
		    marks__find(btf, "hide", name) ||
		    (u64)place->offset + place->size > map->value_size)
			continue;
		ret = add_table(adding, &table, name,
				describe(&table.value, btf, var->type, place->size, "value", err),
				err);
	}
	return ret;
}

static bool has_rows(const struct loaded_map *map)
{
	return loaded_map__is_array(map) || loaded_map__is_per_cpu(map) ||
	       map->type == BPF_MAP_TYPE_HASH || map->type == BPF_MAP_TYPE_LRU_HASH;
}

bool tables__would_show(const struct btf *btf, const struct loaded_map *map)
{
	return has_rows(map) && !(map->flags & BPF_F_RDONLY_PROG) &&
	       !text__after(map->name, HEADER_MAP_PREFIX) && !marks__find(btf, "hide", map->name);
}

int tables__add_maps(struct tables *tables, const struct btf *btf, const char *path,
		     const map_list_t *maps, struct error *err)
{
	const struct adding adding = { tables, path, btf, maps };
	int ret = 0;

	vec__for_each(map, maps) {
		struct table table = { .map = map };

		if (ret || !tables__would_show(btf, map))
			continue;
		if (map->holds_globals)
			ret = add_globals(&adding, map, err);
		else
			ret = add_table(&adding, &table, map->name,
					describe_map(&adding, &table, err), err);
	}
	return ret;
}

int tables__add_object(struct tables *tables, const struct bpf_object *object, const char *path,
		       const map_list_t *maps, struct error *err)
{
	if (tables__add_maps(tables, bpf_object__btf(object), path, maps, err))
		return error__code(err);
	if (tables->has_stacks && !tables->live && !(tables->live = live_machine__new()))
		return error__nomem(err);
	return 0;
}

bool tables__show_map(const struct tables *tables, const struct loaded_map *map)
{
	vec__for_each(table, &tables->all) {
		if (table->map == map)
			return true;
	}
	return false;
}

static int apply_hist(struct tables *tables, const struct term *term, struct error *err)
{
	struct table *table = find_table(tables, term->key);
	u64 step = 0;

	if (!table)
		return error__set(err, ENOENT, "no map or global called %s is shown", term->key);
	if (term->value && (!text__to_u64(term->value, &step) || !step || step > INT64_MAX))
		return error__set(err, EINVAL, "\"%s\" is not the width of a slot", term->value);
	return table__make_histogram(table, step, err);
}

static int apply_sort(struct tables *tables, const char *name, struct error *err)
{
	struct buf known = {};
	bool found = false;

	vec__for_each(table, &tables->all) {
		vec__for_each(column, &table->columns) {
			if (table->is_global ||
			    (table->counts && !histogram__is_label(table, column)))
				continue;
			buf__add_item(&known, column->field->name);
			if (column == table__find_column(table, name)) {
				table->order = column;
				found = true;
			}
		}
	}
	if (!found) {
		error__set(err, ENOENT, "--sort: no map has a field %s to sort by", name);
		if (known.len)
			error__hint(err, "the fields are: %s", known.data);
	}
	buf__exit(&known);
	return found ? 0 : error__code(err);
}

static int check_flames(const struct tables *tables, struct error *err)
{
	const struct table_opts *opts = tables->opts;

	if (opts->json && table_opts__only_stacks(opts))
		return error__set(err, EINVAL, "--json and %s cannot share standard output",
				  opts->folded ? "--folded" : "--flamegraph -");
	if (opts->flamegraph && out_file__check(opts->flamegraph, err))
		return error__prefix(err, "--flamegraph");
	vec__for_each(table, &tables->all) {
		if (table__stack_weight(table))
			return 0;
	}
	error__set(err, ENOENT, "%s: no map has both a stack and an integer value",
		   opts->folded ? "--folded" : "--flamegraph");
	return error__hint(
		err,
		"name the member that holds bpf_get_stackid() \"stack\", or mark it with PERF_BPF_STACK_IN(MAP)");
}

int tables__apply_options(struct tables *tables, struct error *err)
{
	vec__for_each(term, &tables->opts->hists) {
		if (apply_hist(tables, term, err))
			return error__prefix(err, "--hist");
	}
	if (tables->opts->sort && apply_sort(tables, tables->opts->sort, err))
		return error__code(err);
	return tables->opts->folded || tables->opts->flamegraph ? check_flames(tables, err) : 0;
}

int tables__render(struct tables *tables, const struct snapshots *snapshots,
		   struct machine *machine, struct buf *out, struct error *err)
{
	const struct table_opts *opts = tables->opts;
	struct table_view view = { &tables->all, opts->top, { .snapshots = snapshots } };
	struct frames *frames;
	int ret = 0;

	vec__for_each(table, &tables->all) {
		if (table__fill(table, snapshots__find(snapshots, table->map), err))
			return error__code(err);
	}
	view.stacks.frames = frames = calloc(1, sizeof(*frames));
	if (!frames)
		return error__nomem(err);
	frames->machine = machine;
	if (opts->folded || opts->flamegraph)
		ret = table_view__print_flames(&view, opts->flamegraph, out, err);
	if (!ret && !table_opts__only_stacks(opts))
		ret = (opts->json ? table_view__print_json : table_view__print_text)(&view, out,
										     err);
	frames__exit(frames);
	free(frames);
	return ret;
}

void tables__add_task_record(struct tables *tables, const struct perf_event_header *record,
			     u64 time)
{
	if (tables->live)
		live_machine__add(tables->live, record, time);
}

int tables__print(struct tables *tables, struct buf *out, struct error *err)
{
	struct snapshots snapshots = {};
	int ret = map_read__tables(&snapshots, &tables->all, tables->opts->clear, err);

	if (!ret)
		ret = tables__render(tables, &snapshots,
				     tables->live ? live_machine__update(tables->live) : NULL, out,
				     err);
	snapshots__exit(&snapshots);
	return ret;
}

void tables__warn(const struct tables *tables)
{
	vec__for_each(table, &tables->all) {
		if (table->was_full)
			pr_warning(
				"the map %s was full, so entries may be missing: raise its max_entries of %u, as with --map-size %s=N",
				table->name, table->map->max_entries, table->map->name);
	}
}

void tables__exit(struct tables *tables)
{
	vec__for_each(table, &tables->all)
		table__exit(table);
	vec__exit(&tables->all);
	live_machine__delete(tables->live);
}
