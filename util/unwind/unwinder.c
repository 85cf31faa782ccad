// SPDX-License-Identifier: GPL-2.0-only
#include "util/unwind/unwinder.h"

/* A frame pointer more than this far above the stack pointer is assumed to hold other data. */
#define FRAME_SIZE_MAX MiB
/* A larger stack copy may be shortened to leave room for the other fields of its record. */
#define COPY_SIZE_SURE (56 * KiB)

struct walk {
	const struct unwind_arch *arch;
	struct cfi_state state;
	bool by_frame_pointer; /* the previous step followed the frame pointer */
	bool may_be_in_python; /* the previous frame was in Python, or this is the first */
};

const struct cfi_rule *unwinder__rule(struct unwinder *unwinder, const struct code_space *space,
				      u64 ip)
{
	struct recent_rule *recent =
		&unwinder->recent[(ip + (space->version << 24)) * HASH_GOLDEN_RATIO >>
				  (64 - RECENT_RULES_BITS)];

	if (unlikely(recent->ip != ip || recent->version != space->version || !recent->rule))
		*recent = (struct recent_rule){ ip, space->version, space->find_rule(space, ip) };
	return recent->rule;
}

static bool find_cfa(struct walk *walk, const struct cfi_rule *rule)
{
	const struct unwind_arch *arch = walk->arch;
	struct cfi_state *state = &walk->state;
	const struct cfi_place *record;

	/*
	 * On arm64, a frame record can be anywhere in its frame, so following one leaves the stack
	 * pointer unknown. Derive the CFA from the frame pointer instead.
	 */
	if (walk->by_frame_pointer && arch->link && !rule->signal_frame) {
		record = cfi_rule__saved(rule, arch->fp);
		if (!record || record->expr.nr || !state->regs[arch->fp])
			return false;
		state->cfa = state->regs[arch->fp] - record->offset;
		return true;
	}
	if (rule->cfa.expr.nr)
		return cfi_expr__cfa(&rule->cfa.expr, state, &state->cfa);
	state->cfa = state->regs[rule->cfa.reg] + rule->cfa.offset;
	return state->known >> rule->cfa.reg & 1;
}

static bool restore(struct cfi_state *state, const struct cfi_place *saved, u64 *value)
{
	const u64 addr = state->cfa + saved->offset;

	if (saved->expr.nr)
		return cfi_expr__register(&saved->expr, state, value);
	/* In an epilogue, the CFI still names the stack slots of registers already popped. */
	if (addr < state->stack_start) {
		*value = state->regs[saved->reg];
		return state->known >> saved->reg & 1;
	}
	return cfi_state__read(state, addr, value);
}

/* Each step_*() function turns the state into the caller's, and sets @ip to the return address. */
static bool step_by_rule(struct walk *walk, const struct cfi_rule *rule, u64 *ip)
{
	struct cfi_state *state = &walk->state;
	u64 values[CFI_MAX_REGS], known = state->known;

	if (!find_cfa(walk, rule))
		return false;
	for (int i = 0; i < rule->nr_saved; i++) {
		known |= 1ULL << rule->saved[i].reg;
		if (!restore(state, &rule->saved[i], &values[i])) {
			known &= ~(1ULL << rule->saved[i].reg);
			values[i] = 0;
		}
	}
	for (int i = 0; i < rule->nr_saved; i++)
		state->regs[rule->saved[i].reg] = values[i];
	state->regs[walk->arch->sp] = state->cfa;
	state->known = known;
	walk->by_frame_pointer = false;
	*ip = state->regs[rule->return_reg];
	return known >> rule->return_reg & 1;
}

/* For code without CFI, such as JIT code. x86-64 and arm64 have the same two-word frame record. */
static bool step_by_frame_pointer(struct walk *walk, u64 *ip)
{
	const struct unwind_arch *arch = walk->arch;
	struct cfi_state *state = &walk->state;
	const u64 frame = state->regs[arch->fp];

	/* In both ABIs, a frame pointer of 0 ends the chain of frame records. */
	*ip = 0;
	if (!frame)
		return walk->by_frame_pointer;
	if (frame - state->regs[arch->sp] > FRAME_SIZE_MAX ||
	    !cfi_state__read(state, frame + sizeof(u64), ip) ||
	    !cfi_state__read(state, frame, &state->regs[arch->fp]))
		return false;
	state->regs[arch->sp] = frame + 2 * sizeof(u64);
	walk->by_frame_pointer = true;
	/* A return address of 0 alone is no proof of the end: the register may have held data. */
	return *ip || !state->regs[arch->fp];
}

/*
 * With -X perf, the Python interpreter calls itself through a trampoline that names the Python
 * function. On x86-64 the trampoline may set up no frame record, and only align the stack:
 * sub $8,%rsp; call; add $8,%rsp; ret.
 */
static bool step_over_python_trampoline(struct walk *walk, struct unwinder *unwinder,
					const struct code_space *space, u64 *ip)
{
	const struct unwind_arch *arch = walk->arch;
	struct cfi_state *state = &walk->state;
	const u64 sp = state->regs[arch->sp], slot = sp | sizeof(u64);
	const struct cfi_rule *caller;
	u64 word;

	if (arch->link || !walk->may_be_in_python || state->regs[arch->fp] == sp ||
	    !cfi_state__read(state, slot, &word))
		return false;
	caller = unwinder__rule(unwinder, space, word - 1);
	if (!caller || !caller->in_python)
		return false;
	state->regs[arch->sp] = slot + sizeof(u64);
	*ip = word;
	return true;
}

static enum stack_cut why_stuck(const struct cfi_state *state, const struct sample *sample)
{
	if (state->missed - state->stack_start > FRAME_SIZE_MAX + state->stack_size)
		return CUT_NO_CFI;
	if (sample->stack_size >= min_t(u64, sample->event->attr.sample_stack_user, COPY_SIZE_SURE))
		return CUT_COPY_SIZE;
	return CUT_NOT_IN_MEMORY;
}

/* If @first is not NULL, it replaces the rule of the innermost frame. */
static int walk_from(struct unwinder *unwinder, const struct code_space *space,
		     const struct sample *sample, const struct cfi_rule *first, u64 *ips, int max,
		     enum stack_cut *cut)
{
	const struct unwind_arch *arch = unwinder->arch;
	struct walk walk = { .arch = arch, .may_be_in_python = true };
	int nr = 0;
	u64 ip;

	unwind_arch__load(arch, sample, &walk.state);
	ip = walk.state.regs[arch->pc];
	for (*cut = CUT_NONE; ip && !*cut;) {
		/*
		 * The uretprobe trampoline starts its page, so @ip (minus 1) is on the page before.
		 */
		const bool in_trampoline =
			nr && !((ip + 1) % (4 * KiB)) &&
			unwinder__rule(unwinder, space, ip + 1) == &cfi_uprobes_page;
		const struct cfi_rule *rule =
			first && !nr ? first : unwinder__rule(unwinder, space, ip + in_trampoline);
		const u64 sp = walk.state.regs[arch->sp];

		if (!rule)
			return -ENOMEM;
		if (nr == max)
			*cut = CUT_UNWIND_DEPTH;
		else if (in_trampoline)
			*cut = CUT_RETURN_PROBE;
		else if (nr && rule->kind == CFI_UNMAPPED && unwinder->only_code)
			*cut = CUT_NO_CFI;
		if (*cut)
			break;
		/* A signal handler returns to the start of its trampoline, not to after a call. */
		ips[nr] = ip + (nr && rule->signal_frame);
		nr++;
		if (rule->kind == CFI_OUTERMOST)
			break;
		walk.state.missed = 0;
		if (rule->kind == CFI_UPROBES_PAGE)
			*cut = CUT_NO_CFI;
		else if (rule->kind == CFI_FOUND ?
				 !step_by_rule(&walk, rule, &ip) :
				 !step_over_python_trampoline(&walk, unwinder, space, &ip) &&
					 !step_by_frame_pointer(&walk, &ip))
			*cut = why_stuck(&walk.state, sample);
		walk.may_be_in_python = rule->in_python;
		/* [uprobes] is at the top of user space, which on arm64 may need 52 bits. */
		if (ip > arch->code_mask &&
		    unwinder__rule(unwinder, space, ip) != &cfi_uprobes_page)
			ip &= arch->code_mask;
		if (ip && !rule->signal_frame)
			ip--;
		if (!*cut && ip == ips[nr - 1] && sp == walk.state.regs[arch->sp])
			*cut = CUT_NO_CFI;
	}
	return nr;
}

static bool has_kind(struct unwinder *unwinder, const struct code_space *space, u64 ip,
		     enum cfi_kind kind)
{
	const struct cfi_rule *rule = unwinder__rule(unwinder, space, ip);

	return rule && rule->kind == kind;
}

/*
 * Innermost code without CFI often has no frame either: glibc's clone(), the C runtime's stubs, or
 * a probed first instruction. So try the function-entry rule first, and accept the result if CFI
 * leads from there to the outermost frame.
 */
int unwinder__walk(struct unwinder *unwinder, const struct code_space *space,
		   const struct sample *sample, u64 *ips, int max, enum stack_cut *cut)
{
	const struct unwind_arch *arch = unwinder->arch;
	const u64 ip = unwind_arch__register(arch, sample, arch->pc);

	if (has_kind(unwinder, space, ip, CFI_MISSING) ||
	    has_kind(unwinder, space, ip, CFI_UPROBES_PAGE)) {
		int nr =
			walk_from(unwinder, space, sample, cfi_rule__at_entry(arch), ips, max, cut);

		if (nr < 0 || (nr > 2 && !*cut && has_kind(unwinder, space, ips[1], CFI_FOUND) &&
			       has_kind(unwinder, space, ips[nr - 1], CFI_OUTERMOST)))
			return nr;
	}
	return walk_from(unwinder, space, sample, NULL, ips, max, cut);
}

u64 unwinder__skipped_caller(struct unwinder *unwinder, const struct code_space *space,
			     const struct sample *sample)
{
	const struct unwind_arch *arch = unwinder->arch;
	const struct cfi_rule *rule =
		unwinder__rule(unwinder, space, unwind_arch__register(arch, sample, arch->pc));
	struct walk walk;
	u64 fp, ip;

	if (!rule || rule->kind != CFI_FOUND || rule->cfa.expr.nr || rule->cfa.reg != arch->sp)
		return 0;
	walk = (struct walk){ .arch = arch };
	unwind_arch__load(arch, sample, &walk.state);
	fp = walk.state.regs[arch->fp];
	/* Go's CFI is based on the stack pointer even where there is a frame record. */
	return step_by_rule(&walk, rule, &ip) && fp + 2 * sizeof(u64) != walk.state.cfa ? ip : 0;
}
