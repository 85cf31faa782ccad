// SPDX-License-Identifier: GPL-2.0-only
/* Prints the tables that have stacks, as folded stacks or as a flame graph. */
#include "util/print/flames.h"
#include "util/tables/cell.h"
#include "util/tables/table-print.h"

struct folding {
	const struct table_view *view;
	struct flames *flames;
	const struct table *table;
	const u64 *row;
	struct weight weight;
	struct buf text;
};

static bool is_amount(const struct column *column)
{
	return !column->in_key && !column->stacks && column->field->kind == VALUE_INTEGER &&
	       !column->field->is_array;
}

const struct column *table__stack_weight(const struct table *table)
{
	const struct column *weight = table->order && is_amount(table->order) ? table->order : NULL;
	bool has_stacks = false;

	vec__for_each(column, &table->columns) {
		has_stacks |= column->stacks != NULL;
		weight = weight ?: is_amount(column) ? column : NULL;
	}
	return has_stacks ? weight : NULL;
}

/* Task IDs get no frame, so a command's threads merge, as in a recording's flame graph. */
static bool is_task_id(const struct column *column)
{
	const char *name = column->field->name;

	return strcmp(name, "pid") == 0 || strcmp(name, "tgid") == 0 || strcmp(name, "tid") == 0;
}

static struct flame *descend_to_key(struct folding *folding, struct flame *node,
				    const struct column *column)
{
	const char *text = (const char *)(folding->row + column->at);

	buf__truncate(&folding->text, 0);
	if (column->field->kind == VALUE_STRING) {
		buf__add(&folding->text, text, strnlen(text, column->field->count));
	} else {
		buf__printf(&folding->text, "%s=", column->field->name);
		named_cell__add(&folding->view->stacks, folding->table, column, folding->row, false,
				&folding->text);
	}
	return flames__descend(folding->flames, folding->text.failed ? NULL : node,
			       buf__text(&folding->text), FLAME_ROOT, folding->weight);
}

/* Descends through the stack in @column only if it is of the kind, kernel or user, in @kernel. */
static struct flame *descend_to_stack(struct folding *folding, struct flame *node,
				      const struct column *column, bool kernel)
{
	const struct stack_source *source = &folding->view->stacks;
	const struct cell_stack stack =
		stack_cell__find(source, folding->table, column, folding->row);

	if (stack.lost && !kernel)
		return flames__descend(folding->flames, node, LOST_STACK, FLAME_ROOT,
				       folding->weight);
	if (!stack.depth || ((s64)stack.ips[0] < 0) != kernel)
		return node;
	for (size_t i = stack.depth; i; i--) {
		const struct frame *frame = stack_cell__frame(source, &stack, i - 1);

		node = frame ? flames__descend_to_function(folding->flames, node, frame->function,
							   folding->weight) :
			       flames__descend(folding->flames, node, "[unknown]", FLAME_USER,
					       folding->weight);
	}
	return node;
}

static int add_row(struct folding *folding, enum unit unit, bool several)
{
	const struct table *table = folding->table;
	struct flame *node =
		flames__start(folding->flames, several ? table->name : NULL,
			      (struct flame_scale){ unit, .noun = "" }, folding->weight);

	vec__for_each(column, &table->columns) {
		if (column->in_key && !column->stacks && !is_task_id(column))
			node = descend_to_key(folding, node, column);
	}
	for (int kernel = 0; kernel < 2; kernel++) {
		vec__for_each(column, &table->columns) {
			if (column->stacks)
				node = descend_to_stack(folding, node, column, kernel);
		}
	}
	if (node == &folding->flames->root)
		node = flames__descend(folding->flames, node, "[no stack]", FLAME_ROOT,
				       folding->weight);
	if (!node)
		return -ENOMEM;
	weight__add(&node->self, folding->weight);
	return 0;
}

static int add_table(struct folding *folding, const struct column *weight, bool several)
{
	const struct table *table = folding->table;
	const enum unit unit =
		unit__of_name(weight->field->parent ? weight->field->name : table->name);
	int ret = 0;

	for (size_t i = 0; !ret && i < table_view__top(folding->view, table__nr_rows(table)); i++) {
		folding->row = table__row(table, i);
		folding->weight = (struct weight){ folding->row[weight->at], 1 };
		if (weight->field->is_signed ? (s64)folding->weight.period > 0 :
					       folding->weight.period > 0)
			ret = add_row(folding, unit, several);
	}
	return ret;
}

int table_view__print_flames(const struct table_view *view, const char *svg_path, struct buf *out,
			     struct error *err)
{
	struct flames flames = { .kinds = svg_path, .without_samples = true };
	struct folding folding = { view, .flames = &flames };
	size_t nr = 0;
	int ret = 0;

	vec__for_each(table, view->tables) {
		if (table__stack_weight(table))
			flames.title = nr++ ? NULL : table->name;
	}
	vec__for_each(table, view->tables) {
		folding.table = table;
		if (!ret && table__stack_weight(table))
			ret = add_table(&folding, table__stack_weight(table), nr > 1);
	}
	if (ret || flames__finish(&flames))
		ret = error__nomem(err);
	else if (svg_path)
		ret = flames__write_svg(&flames, svg_path, err);
	else
		flames__add_folded(&flames, out);
	buf__exit(&folding.text);
	flames__exit(&flames);
	return ret;
}
