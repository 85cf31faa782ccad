/* SPDX-License-Identifier: GPL-2.0-only */
/* Resolves the stack IDs in a table to frames. */
#ifndef UTIL_TABLES_STACK_CELL_H
#define UTIL_TABLES_STACK_CELL_H

#include "util/tables/table.h"

struct frames;

struct stack_source {
	const struct snapshots *snapshots;
	struct frames *frames;
};

/*
 * Appends the frames of the stack whose ID is in @column of @row, innermost first: one per line, or
 * as an array with @json. A frame is SYMBOL+0xOFFSET, or its address if it has no symbol.
 */
void stack_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out);

#define LOST_STACK "[lost stack]"

struct cell_stack {
	const u64 *ips; /* innermost first */
	size_t depth;
	s32 pid; /* 0 if the table has no PID column */
	bool lost;
};

struct cell_stack stack_cell__find(const struct stack_source *source, const struct table *table,
				   const struct column *column, const u64 *row);
/* Returns frame @index of @stack, or NULL for a user address whose process is unknown. */
const struct frame *stack_cell__frame(const struct stack_source *source,
				      const struct cell_stack *stack, size_t index);

/* Like cell__add(), but a symbol column is resolved to SYMBOL+0xOFFSET. */
void named_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out);

#endif
