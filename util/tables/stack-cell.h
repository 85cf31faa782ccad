/* SPDX-License-Identifier: GPL-2.0-only */
/* A stack ID in a table, as the frames that it stands for. */
#ifndef UTIL_TABLES_STACK_CELL_H
#define UTIL_TABLES_STACK_CELL_H

#include "util/tables/table.h"

struct frames;

struct stack_source {
	const struct snapshots *snapshots;
	struct frames *frames;
};

/*
 * Adds the frames of a column of stack IDs, the innermost first: each on a line of its own, or as
 * an array in JSON. A frame is SYMBOL+0xOFFSET, or else its address.
 */
void stack_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out);

#define LOST_STACK "[lost stack]"

struct cell_stack {
	const u64 *ips; /* from the innermost out */
	size_t depth;
	s32 pid; /* or 0 if the row does not say */
	bool lost;
};

struct cell_stack stack_cell__find(const struct stack_source *source, const struct table *table,
				   const struct column *column, const u64 *row);
/* Returns NULL if the process is not known. */
const struct frame *stack_cell__frame(const struct stack_source *source,
				      const struct cell_stack *stack, size_t index);

/* As cell__add(), but a symbol is named as a frame is. */
void named_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out);

#endif
