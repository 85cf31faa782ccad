// SPDX-License-Identifier: GPL-2.0-only
#include "util/probe/uprobe-insns.h"

#include "util/probe/uprobe-trial.h"

#define SKIPPED_INSNS_MAX 8

static enum trial_result ask_kernel(struct uprobe_insns *insns, u64 addr,
				    const struct machine_insn *insn)
{
	bool added;
	enum trial_result *result = hash_map__findnew(
		&insns->trials, &insn->opcode, sizeof(insn->opcode), sizeof(*result), &added);

	if (result && added)
		*result = uprobe_trial__run(insns->binary, addr);
	return result ? *result : TRIAL_UNKNOWN;
}

static bool works(struct uprobe_insns *insns, u64 addr, const struct machine_insn *insn)
{
	return insn->verdict == UPROBE_WORKS ||
	       (insn->verdict == UPROBE_UNSURE && ask_kernel(insns, addr, insn) != TRIAL_REFUSED);
}

/* Returns whether @next is reached only from the instruction at @addr, and has no probe itself. */
static bool only_follows(struct uprobe_insns *insns, const struct place *place, u64 addr, u64 next)
{
	const struct func_symbol *function = image__function_at(&insns->binary->image, next);

	if (place->function.size && next - place->function.addr >= place->function.size)
		return false;
	return !(function && function->addr == next) && !places__has(insns->places, next) &&
	       !machine_code__is_branch_target(insns->code, addr, next);
}

/*
 * Returns whether a probe can do without the old value of the register that @insn writes. If a
 * function starts by overwriting a register, that register holds no argument.
 */
static bool may_lose_register(const struct uprobe_insns *insns, const struct place *place,
			      const struct machine_insn *insn)
{
	return insn->writes == NO_REGISTER ||
	       (!(insns->code->isa->return_registers >> insn->writes & 1) &&
		(insns->retprobe || (place__is_entry(place) && !insn->reads_it)));
}

static bool skip_ahead(struct uprobe_insns *insns, struct place *place, struct machine_insn insn)
{
	struct skipped_code skipped = { .why = insn.why };

	for (int i = 0; i < SKIPPED_INSNS_MAX && insn.pass; i++) {
		const u64 addr = place->addr + skipped.len, next = addr + insn.pass;

		skipped.len += insn.pass;
		skipped.writes_memory |= insn.writes_memory;
		skipped.registers |= insn.writes == NO_REGISTER ? 0 : 1ULL << insn.writes;
		if (!may_lose_register(insns, place, &insn) ||
		    !only_follows(insns, place, addr, next) ||
		    !machine_code__decode(insns->code, next, &insn))
			return false;
		if (works(insns, next, &insn)) {
			place->skipped = skipped;
			return true;
		}
	}
	return false;
}

struct objection uprobe_insns__settle(struct uprobe_insns *insns, struct place *place)
{
	size_t check = insns->is_go && place__is_entry(place) ?
			       machine_code__go_stack_check(insns->code, place->addr) :
			       0;
	struct machine_insn insn;

	if (check) {
		place->skipped = (struct skipped_code){
			.len = check, .why = "a Go function starts again when its stack has grown"
		};
		return (struct objection){};
	}
	if (!place__is_entry(place) && machine_code__is_in_atomic(insns->code, place->addr))
		return (struct objection){
			"a probe between an exclusive load and its store would make them repeat for ever",
			true
		};
	if (!machine_code__decode(insns->code, place->addr, &insn) ||
	    works(insns, place->addr, &insn) || skip_ahead(insns, place, insn) ||
	    (insn.verdict == UPROBE_REFUSED &&
	     ask_kernel(insns, place->addr, &insn) == TRIAL_ACCEPTED))
		return (struct objection){};
	return (struct objection){ insn.why, insn.verdict == UPROBE_HARMS };
}

void uprobe_insns__exit(struct uprobe_insns *insns)
{
	hash_map__exit(&insns->trials);
}
