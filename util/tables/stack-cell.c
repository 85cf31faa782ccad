// SPDX-License-Identifier: GPL-2.0-only
#include "util/tables/stack-cell.h"

#include "util/analyze/frames.h"
#include "util/tables/cell.h"

#define FRAME_INDENT "        "

static bool is_same_code(const struct map *a, const struct map *b, u64 ip)
{
	return a->dso == b->dso && map__offset(a, ip) == map__offset(b, ip);
}

/*
 * For a row without a PID. Returns the maps of a process that has code at @ip, or NULL if there is
 * none or if such processes differ in what they map there.
 */
static const struct maps *find_agreed_maps(const struct machine *machine, u64 ip)
{
	const struct maps *found = NULL;
	const struct map *agreed = NULL;

	hash_map__for_each(struct thread, thread, &machine->threads) {
		const struct map *map = thread->maps && thread->pid == thread->tid ?
						maps__find(thread->maps, ip) :
						NULL;

		if (!map)
			continue;
		if (agreed && !is_same_code(map, agreed, ip))
			return NULL;
		agreed = map;
		found = thread->maps;
	}
	return found;
}

static const struct maps *find_maps(const struct machine *machine, s32 pid, u64 ip)
{
	const struct thread *thread;

	if (!pid)
		return find_agreed_maps(machine, ip);
	thread = machine__find_thread(machine, pid);
	return thread ? thread->maps : NULL;
}

struct cell_stack stack_cell__find(const struct stack_source *source, const struct table *table,
				   const struct column *column, const u64 *row)
{
	const struct snapshot *stacks = snapshots__find(source->snapshots, column->stacks);
	const size_t room = column->stacks->value_size / sizeof(u64);
	const s32 id = row[column->at];
	struct cell_stack stack = { .ips = stacks ? snapshot__find_stack(stacks, id) : NULL,
				    .pid = table->pid ? row[table->pid->at] : 0 };

	/*
	 * bpf_get_stackid() returns -EFAULT if there is no stack, as for a kernel thread's user
	 * stack. That is not a loss.
	 */
	stack.lost = !stack.ips && id != -EFAULT;
	while (stack.ips && stack.depth < room && stack.ips[stack.depth])
		stack.depth++;
	return stack;
}

const struct frame *stack_cell__frame(const struct stack_source *source,
				      const struct cell_stack *stack, size_t index)
{
	const u64 ip = stack->ips[index];
	const struct maps *maps;

	if ((s64)ip < 0)
		return frames__find(source->frames, NULL, PERF_RECORD_MISC_KERNEL, ip, false);
	maps = find_maps(source->frames->machine, stack->pid, ip);
	return maps ? frames__find(source->frames, maps, PERF_RECORD_MISC_USER, ip, false) : NULL;
}

static void add_frame(const char *text, size_t index, bool json, struct buf *out)
{
	buf__printf(out, "%s", !json ? FRAME_INDENT : index ? "," : "");
	cell__add_text(text, strlen(text), json, out);
	buf__printf(out, "%s", json ? "" : "\n");
}

static void name_frame(const struct stack_source *source, const struct cell_stack *stack,
		       size_t index, struct buf *name)
{
	const struct frame *frame = stack_cell__frame(source, stack, index);

	buf__truncate(name, 0);
	if (frame && frame->function->name)
		buf__printf(name, "%s+0x%" PRIx64, frame->function->name, frame->offset);
	else
		buf__printf(name, "0x%" PRIx64, stack->ips[index]);
}

void named_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out)
{
	const struct cell_stack address = { .ips = &row[column->at],
					    .depth = 1,
					    .pid = table->pid ? row[table->pid->at] : 0 };
	struct buf name = {};

	if (column->field->form != FORM_SYMBOL) {
		cell__add(table, column, row, json, out);
		return;
	}
	name_frame(source, &address, 0, &name);
	cell__add_text(buf__text(&name), name.len, json, out);
	out->failed |= name.failed;
	buf__exit(&name);
}

void stack_cell__add(const struct stack_source *source, const struct table *table,
		     const struct column *column, const u64 *row, bool json, struct buf *out)
{
	const struct cell_stack stack = stack_cell__find(source, table, column, row);
	struct buf name = {};

	buf__printf(out, "%s", json ? "[" : "");
	if (stack.lost)
		add_frame(LOST_STACK, 0, json, out);
	for (size_t i = 0; i < stack.depth; i++) {
		name_frame(source, &stack, i, &name);
		add_frame(buf__text(&name), i, json, out);
	}
	buf__printf(out, "%s", json ? "]" : "");
	out->failed |= name.failed;
	buf__exit(&name);
}
