// SPDX-License-Identifier: GPL-2.0-only
#include "util/infer/flow.h"

#include <string.h>

/* The kernel's limits on a BPF stack frame's size, and on call depth. */
#define STACK_SIZE 512
#define FRAMES_MAX 8

#define SLOT_SIZE 8
#define NR_SLOTS  (STACK_SIZE / SLOT_SIZE)
#define NR_REGS	  16 /* every number that a 4-bit register field can hold */
#define STEPS_MAX 2000000
/* Storing a state at a jump target counts as this many steps, so that memory is bounded too. */
#define STEPS_PER_STATE 16

struct state {
	/* The values in the registers, and then in the stack slots from the frame pointer down. */
	const struct value *at[NR_REGS + NR_SLOTS];
};

/* The analysis of one call of one function. */
struct frame {
	struct flow *flow;
	const struct code_symbol *function;
	int depth;
	struct state **targets; /* for each instruction: the joined state of jumps to it, or NULL */
	bool changed; /* a backward jump changed a target's state, so another pass is needed */
	bool settled; /* the states are final, so this pass records sends and holders */
	bool returns;
	const struct value *result;
};

static int follow_function(struct frame *frame, const struct state *caller, bool take_notes);

static const struct value *number(struct flow *flow, s64 number)
{
	return values__of(&flow->values, (struct origin){ .offset = number });
}

static const struct origin *only(const struct value *value, enum origin_kind kind)
{
	return value && value->nr == 1 && value->origins->kind == kind ? value->origins : NULL;
}

/* Returns the index in state.at of the stack slot that holds @origin plus @offset, or 0. */
static int find_slot(const struct frame *frame, const struct origin *origin, s64 offset)
{
	const u64 below = -((u64)origin->offset + offset);

	if (origin->kind != ORIGIN_STACK || origin->function != frame->function || !below ||
	    below > STACK_SIZE)
		return 0;
	return NR_REGS + (below - 1) / SLOT_SIZE;
}

static void note_stack_use(struct frame *frame, const struct value *base, s64 offset)
{
	const struct origin *origin = only(base, ORIGIN_STACK);
	u32 *depth = &flow__of(frame->flow, frame->function)->stack_depth;

	if (origin && !origin->offset && find_slot(frame, origin, offset))
		*depth = max(*depth, (u32)-offset);
}

static const struct value *compute(struct frame *frame, const struct bpf_insn *insn,
				   const struct state *state)
{
	struct flow *flow = frame->flow;
	const struct value *left = state->at[insn->dst_reg];
	const struct value *right =
		BPF_SRC(insn->code) == BPF_X ? state->at[insn->src_reg] : number(flow, insn->imm);
	const struct origin *a = only(left, ORIGIN_NUMBER), *b = only(right, ORIGIN_NUMBER);

	/* Ignore the operation's width: sizes are small, and pointers always use 64 bits. */
	switch (BPF_OP(insn->code)) {
	case BPF_MOV:
		return right;
	case BPF_ADD:
		if (b)
			note_stack_use(frame, left, b->offset);
		return b ? values__add(&flow->values, left, b->offset) : NULL;
	case BPF_LSH:
		return a && b ? number(flow, (u64)a->offset << (b->offset & 63)) : NULL;
	case BPF_RSH:
	case BPF_ARSH:
		return a && b && a->offset >= 0 ? number(flow, a->offset >> (b->offset & 63)) :
						  NULL;
	default:
		return NULL;
	}
}

static bool moves_a_word(const struct bpf_insn *insn)
{
	return BPF_MODE(insn->code) == BPF_MEM && BPF_SIZE(insn->code) == BPF_DW;
}

static void load(struct frame *frame, const struct bpf_insn *insn, struct state *state)
{
	const struct origin *base = only(state->at[insn->src_reg], ORIGIN_STACK);
	const int slot = base && moves_a_word(insn) ? find_slot(frame, base, insn->off) : 0;

	note_stack_use(frame, state->at[insn->src_reg], insn->off);
	state->at[insn->dst_reg] = slot ? state->at[slot] : NULL;
}

static void store(struct frame *frame, const struct bpf_insn *insn, struct state *state)
{
	const struct value *base = state->at[insn->dst_reg];
	const struct value *stored = BPF_CLASS(insn->code) == BPF_ST ?
					     number(frame->flow, insn->imm) :
					     state->at[insn->src_reg];

	note_stack_use(frame, base, insn->off);
	value__for_each(origin, base) {
		const int slot = find_slot(frame, origin, insn->off);

		if (slot)
			state->at[slot] = base->nr == 1 && moves_a_word(insn) ? stored : NULL;
	}
	if (BPF_MODE(insn->code) != BPF_MEM && insn->imm & BPF_FETCH)
		state->at[insn->imm == BPF_CMPXCHG ? BPF_REG_0 : insn->src_reg] = NULL;
}

static const struct value *load_address(struct frame *frame, u32 pc)
{
	struct origin origin = { .kind = ORIGIN_SYMBOL };

	origin.data = code__loaded(frame->flow->code, frame->function, pc, &origin.offset);
	return origin.data ? values__of(&frame->flow->values, origin) : NULL;
}

static const struct value *memory_from(struct frame *frame, u32 pc, const struct value *map)
{
	const struct origin *known = only(map, ORIGIN_SYMBOL);

	return values__of(&frame->flow->values, (struct origin){ ORIGIN_RESULT, pc, frame->function,
								 known ? known->data : NULL, 0 });
}

static int call_helper(struct frame *frame, u32 pc, const struct state *state,
		       const struct value **result)
{
	const struct value *const *r = state->at;
	struct send send;

	switch (frame->function->insns[pc].imm) {
	case BPF_FUNC_map_lookup_elem:
	case BPF_FUNC_map_lookup_percpu_elem:
	case BPF_FUNC_task_storage_get:
		*result = memory_from(frame, pc, r[1]);
		return 0;
	case BPF_FUNC_perf_event_output:
	case BPF_FUNC_skb_output:
	case BPF_FUNC_xdp_output:
		send = (struct send){ false, r[2], r[4], r[5] };
		break;
	case BPF_FUNC_ringbuf_output:
		send = (struct send){ true, r[1], r[2], r[3] };
		break;
	case BPF_FUNC_ringbuf_reserve:
		*result = memory_from(frame, pc, NULL);
		send = (struct send){ true, r[1], *result, r[2] };
		break;
	case BPF_FUNC_ringbuf_reserve_dynptr:
		send = (struct send){ true, r[1], NULL, r[2] };
		break;
	default:
		return 0;
	}
	return frame->settled ? vec__append(&frame->flow->sends, send) : 0;
}

static int call(struct frame *frame, u32 pc, struct state *state)
{
	struct frame callee = { .flow = frame->flow, .depth = frame->depth + 1 };
	int ret = 0;

	if (!frame->function->insns[pc].src_reg)
		ret = call_helper(frame, pc, state, &callee.result);
	else if ((callee.function = code__callee(frame->flow->code, frame->function, pc)))
		ret = follow_function(&callee, state, frame->settled);
	/* The callee may write through a stack pointer argument, up to the top of the frame. */
	for (int reg = BPF_REG_1; reg <= BPF_REG_5; reg++) {
		value__for_each(origin, state->at[reg]) {
			for (int slot = find_slot(frame, origin, 0); slot >= NR_REGS; slot--)
				state->at[slot] = NULL;
		}
		state->at[reg] = NULL;
	}
	state->at[BPF_REG_0] = callee.result;
	return ret;
}

/* Merges @from into @into. Returns whether @into changed. */
static bool join(struct flow *flow, struct state *into, const struct state *from)
{
	bool changed = false;

	for (size_t i = 0; i < ARRAY_SIZE(into->at); i++) {
		const struct value *both = values__join(&flow->values, into->at[i], from->at[i]);

		changed |= both != into->at[i];
		into->at[i] = both;
	}
	return changed;
}

static int jump(struct frame *frame, u32 pc, s64 distance, const struct state *state)
{
	const u64 to = pc + 1 + distance;
	bool changed = true;

	if (to >= code_symbol__nr_insns(frame->function))
		return 0;
	if (frame->targets[to]) {
		changed = join(frame->flow, frame->targets[to], state);
	} else if ((frame->targets[to] = malloc(sizeof(*state)))) {
		*frame->targets[to] = *state;
		frame->flow->steps_left -= STEPS_PER_STATE;
	} else {
		return -ENOMEM;
	}
	frame->changed |= changed && to <= pc;
	return 0;
}

/* Handles a jump, call or exit. Clears *@goes_on if it cannot fall through. */
static int step_jump(struct frame *frame, u32 pc, struct state *state, bool *goes_on)
{
	const struct bpf_insn *insn = &frame->function->insns[pc];
	const struct value *result = state->at[BPF_REG_0];

	switch (BPF_OP(insn->code)) {
	case BPF_CALL:
		return call(frame, pc, state);
	case BPF_EXIT:
		frame->result = frame->returns ?
					values__join(&frame->flow->values, frame->result, result) :
					result;
		frame->returns = true;
		*goes_on = false;
		return 0;
	case BPF_JA:
		*goes_on = false;
		return jump(frame, pc, BPF_CLASS(insn->code) == BPF_JMP32 ? insn->imm : insn->off,
			    state);
	default:
		return jump(frame, pc, insn->off, state);
	}
}

static int step(struct frame *frame, u32 pc, struct state *state, bool *goes_on)
{
	const struct bpf_insn *insn = &frame->function->insns[pc];

	switch (BPF_CLASS(insn->code)) {
	case BPF_ALU:
	case BPF_ALU64:
		state->at[insn->dst_reg] = compute(frame, insn, state);
		return 0;
	case BPF_LD:
		/* The second half of a 64-bit load has opcode 0. */
		if (insn->code)
			state->at[insn->dst_reg] = load_address(frame, pc);
		return 0;
	case BPF_LDX:
		load(frame, insn, state);
		return 0;
	case BPF_ST:
	case BPF_STX:
		store(frame, insn, state);
		return 0;
	default:
		return step_jump(frame, pc, state, goes_on);
	}
}

static bool points_into_a_result(const struct value *value)
{
	value__for_each(origin, value) {
		if (origin->kind == ORIGIN_RESULT)
			return true;
	}
	return false;
}

static int note_holders(struct frame *frame, u32 pc, const struct state *state)
{
	for (int i = 0; i < (int)ARRAY_SIZE(state->at); i++) {
		const struct holder holder = { frame->function, pc,
					       i < NR_REGS ? i : (NR_REGS - 1 - i) * SLOT_SIZE,
					       state->at[i] };

		if (!points_into_a_result(holder.value))
			continue;
		frame->flow->steps_left--;
		if (vec__append(&frame->flow->holders, holder))
			return -ENOMEM;
	}
	return 0;
}

/* Makes one pass over the function's instructions, in address order. */
static int make_pass(struct frame *frame, struct state state)
{
	bool goes_on = true;
	int ret = 0;

	frame->changed = frame->returns = false;
	for (u32 pc = 0; !ret && pc < code_symbol__nr_insns(frame->function); pc++) {
		if (--frame->flow->steps_left < 0)
			return -E2BIG;
		if (frame->targets[pc]) {
			if (goes_on)
				join(frame->flow, frame->targets[pc], &state);
			state = *frame->targets[pc];
			goes_on = true;
		}
		if (goes_on && frame->settled)
			ret = note_holders(frame, pc, &state);
		if (goes_on && !ret)
			ret = step(frame, pc, &state, &goes_on);
	}
	return ret;
}

static int follow_function(struct frame *frame, const struct state *caller, bool take_notes)
{
	const u32 nr = code_symbol__nr_insns(frame->function);
	struct state entry = {};
	int ret;

	if (frame->depth == FRAMES_MAX)
		return -E2BIG;
	flow__of(frame->flow, frame->function)->reached = true;
	frame->targets = calloc(nr + 1, sizeof(struct state *));
	if (!frame->targets)
		return -ENOMEM;
	for (int reg = BPF_REG_1; reg <= BPF_REG_5; reg++)
		entry.at[reg] = caller->at[reg];
	entry.at[BPF_REG_10] =
		values__of(&frame->flow->values,
			   (struct origin){ .kind = ORIGIN_STACK, .function = frame->function });
	do {
		ret = make_pass(frame, entry);
	} while (!ret && frame->changed);
	frame->settled = take_notes;
	if (!ret && take_notes)
		ret = make_pass(frame, entry);
	for (u32 pc = 0; pc < nr; pc++)
		free(frame->targets[pc]);
	free((void *)frame->targets);
	return ret;
}

static int follow_roots(struct flow *flow, bool programs)
{
	int ret = 0;

	vec__for_each(function, &flow->code->functions) {
		struct frame frame = { .flow = flow, .function = function };

		if (!ret && function->is_program == programs && !flow__of(flow, function)->reached)
			ret = follow_function(&frame, &(struct state){}, true);
	}
	return ret;
}

int flow__follow(struct flow *flow, const struct code *code)
{
	*flow = (struct flow){ .code = code, .steps_left = STEPS_MAX };
	flow->functions = calloc(code->functions.nr + 1, sizeof(*flow->functions));
	if (!flow->functions)
		return -ENOMEM;
	/* Subprograms that no program calls directly are callbacks, as for bpf_loop(). */
	return follow_roots(flow, true) ?: follow_roots(flow, false);
}

void flow__exit(struct flow *flow)
{
	hash_map__exit(&flow->values.all);
	vec__exit(&flow->sends);
	vec__exit(&flow->holders);
	free(flow->functions);
}
