// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/roles.h"

#include <string.h>

#include "util/base/text.h"

/* The BTF tag that PERF_BPF_STACK_IN() in perf-bpf.h makes. The map's name follows it. */
#define TAG_STACK_IN "perf_bpf:stack_in="

static bool holds_addresses(const struct loaded_map *map)
{
	return map->type == BPF_MAP_TYPE_STACK_TRACE && !(map->flags & BPF_F_STACK_BUILD_ID);
}

static const struct loaded_map *only_stack_map(const map_list_t *maps)
{
	const struct loaded_map *found = NULL;

	vec__for_each(map, maps) {
		if (holds_addresses(map) && found)
			return NULL;
		found = holds_addresses(map) ? map : found;
	}
	return found;
}

static bool sounds_like_stack_id(const char *name)
{
	static const char *const endings[] = { "stack", "stackid", "stack_id", "stack_id_t" };

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		if (text__ends_with(name, endings[i]))
			return true;
	}
	return false;
}

static bool is_plain_integer(const struct layout_field *field)
{
	return field->kind == VALUE_INTEGER && !field->is_array;
}

static int find_stacks(const struct table *table, struct column *column, const map_list_t *maps,
		       struct error *err)
{
	const struct layout_field *field = column->field;
	const char *named =
		layout__tag(column->in_key ? &table->key : &table->value, field, TAG_STACK_IN);

	if (!is_plain_integer(field) || field->size < sizeof(u32))
		return 0;
	if (named) {
		column->stacks = map_list__find(maps, named);
		if (!column->stacks || !holds_addresses(column->stacks))
			return error__set(err, EINVAL, "%s.%s: %s is no map of stack addresses",
					  table->name, field->name, named);
	} else if (sounds_like_stack_id(field->name) || sounds_like_stack_id(field->typedef_name)) {
		column->stacks = only_stack_map(maps);
	}
	return 0;
}

int roles__assign(struct table *table, const map_list_t *maps, struct error *err)
{
	/* Prefer "tgid": where both exist, "pid" is the thread ID. */
	const struct column *pid =
		table__find_column(table, "tgid") ?: table__find_column(table, "pid");

	table->pid = pid && is_plain_integer(pid->field) ? pid : NULL;
	vec__for_each(column, &table->columns) {
		if (!table->is_global && find_stacks(table, column, maps, err))
			return error__code(err);
		if (!table->order && !column->in_key && !column->stacks &&
		    is_plain_integer(column->field))
			table->order = column;
	}
	return 0;
}
