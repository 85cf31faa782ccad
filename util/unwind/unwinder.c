// SPDX-License-Identifier: GPL-2.0-only
/* libdw finds the rule for an address. That is the slow part, so each rule is kept. */
#include "util/unwind/unwinder.h"

#include <string.h>
#include <sys/utsname.h>

#include "util/base/log.h"
#include "util/unwind/cfi-expr.h"

/* Registers go by their DWARF numbers. */
struct unwind_arch {
	const char *name;
	int nr_regs;
	int sp;
	int fp;
	int perf_ip;
	int perf_link;		    /* 0 if calls push their return address */
	u64 code_mask;		    /* leaves out a return address's authentication bits */
	u8 perf_regs[CFI_MAX_REGS]; /* the bit of each in sample_regs_user */
};

static const struct unwind_arch archs[] = {
	{ .name = "x86_64",
	  .nr_regs = 17,
	  .sp = 7,
	  .fp = 6,
	  .perf_ip = 8,
	  .code_mask = UINT64_MAX,
	  .perf_regs = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 } },
	{ .name = "aarch64",
	  .nr_regs = 32,
	  .sp = 31,
	  .fp = 29,
	  .perf_ip = 32,
	  .perf_link = 30,
	  .code_mask = (1ULL << 48) - 1,
	  .perf_regs = { 0,  1,	 2,  3,	 4,  5,	 6,  7,	 8,  9,	 10, 11, 12, 13, 14, 15,
			 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31 } },
};

struct saved_reg {
	int reg;
	struct cfi_expr where;
};

struct rule {
	bool found;
	bool outermost;
	bool signal_frame;
	int return_reg;
	struct cfi_expr cfa;
	int nr_saved;
	struct saved_reg *saved;
};

void unwinder__init(struct unwinder *unwinder, const char *arch)
{
	struct utsname here;

	*unwinder = (struct unwinder){};
	if (!*arch && !uname(&here))
		arch = here.machine;
	for (size_t i = 0; i < ARRAY_SIZE(archs); i++) {
		if (strcmp(arch, archs[i].name) == 0)
			unwinder->arch = &archs[i];
	}
}

void unwinder__exit(struct unwinder *unwinder)
{
	hash_map__exit(&unwinder->rules);
	arena__exit(&unwinder->arena);
}

static bool keep_expr(struct unwinder *unwinder, struct cfi_expr *expr, const Dwarf_Op *ops,
		      size_t nr)
{
	*expr = (struct cfi_expr){ arena__copy(&unwinder->arena, ops, nr * sizeof(*ops)), nr };
	return expr->ops;
}

static int read_rule(struct unwinder *unwinder, Dwarf_Frame *frame, struct rule *rule)
{
	const struct unwind_arch *arch = unwinder->arch;
	struct saved_reg saved[CFI_MAX_REGS];
	Dwarf_Op room[3], *ops;
	size_t nr;

	rule->return_reg = dwarf_frame_info(frame, NULL, NULL, &rule->signal_frame);
	if (rule->return_reg < 0 || rule->return_reg >= arch->nr_regs ||
	    dwarf_frame_cfa(frame, &ops, &nr))
		return 0;
	if (!keep_expr(unwinder, &rule->cfa, ops, nr))
		return -ENOMEM;
	for (int reg = 0; reg < arch->nr_regs; reg++) {
		if (reg == arch->sp || dwarf_frame_register(frame, reg, room, &ops, &nr))
			continue;
		/* No operations mean "undefined" if @ops is set, and "unchanged" if not. */
		if (!nr) {
			rule->outermost |= ops && reg == rule->return_reg;
			continue;
		}
		saved[rule->nr_saved].reg = reg;
		if (!keep_expr(unwinder, &saved[rule->nr_saved++].where, ops, nr))
			return -ENOMEM;
	}
	rule->saved = arena__copy(&unwinder->arena, saved, rule->nr_saved * sizeof(*saved));
	rule->found = rule->saved;
	return rule->saved ? 0 : -ENOMEM;
}

static int load_rule(struct unwinder *unwinder, struct dso *dso, u64 offset, struct rule *rule)
{
	Dwarf_Frame *frame = NULL;
	struct source *source;
	u64 addr;
	int ret;

	if (dso__load(dso))
		return -ENOMEM;
	if (!dso__link_address(dso, offset, &addr))
		return 0;
	if (dwarf_cfi_addrframe(dso__eh_frame(dso), addr, &frame)) {
		/* Go, and C built without unwind tables, have only .debug_frame. */
		source = dso__source(dso);
		if (!source || dwarf_cfi_addrframe(dwarf_getcfi(source->dwarf), addr, &frame))
			return 0;
	}
	ret = read_rule(unwinder, frame, rule);
	free(frame);
	return ret;
}

static const struct rule *find_rule(struct unwinder *unwinder, const struct map *map, u64 ip)
{
	u64 key[] = { map->dso->index, map__offset(map, ip) };
	bool added;
	struct rule *rule =
		hash_map__findnew(&unwinder->rules, key, sizeof(key), sizeof(*rule), &added);

	return added && load_rule(unwinder, map->dso, key[1], rule) ? NULL : rule;
}

/* Each step turns @state into the caller's, and returns the address to go back to, or 0. */
static u64 step_by_rule(const struct unwind_arch *arch, const struct rule *rule,
			struct cfi_state *state)
{
	u64 values[CFI_MAX_REGS], known = state->known;

	if (rule->outermost || !cfi_expr__cfa(&rule->cfa, state, &state->cfa))
		return 0;
	for (int i = 0; i < rule->nr_saved; i++) {
		known |= 1ULL << rule->saved[i].reg;
		if (!cfi_expr__register(&rule->saved[i].where, state, &values[i])) {
			known &= ~(1ULL << rule->saved[i].reg);
			values[i] = 0;
		}
	}
	for (int i = 0; i < rule->nr_saved; i++)
		state->regs[rule->saved[i].reg] = values[i];
	state->regs[arch->sp] = state->cfa;
	state->known = known;
	return state->regs[rule->return_reg];
}

/* For code with no CFI, such as a JIT's. Both architectures keep the same two words there. */
static u64 step_by_frame_pointer(const struct unwind_arch *arch, struct cfi_state *state)
{
	u64 frame = state->regs[arch->fp], ip;

	if (frame < state->regs[arch->sp] || !cfi_state__read(state, frame + sizeof(u64), &ip) ||
	    !cfi_state__read(state, frame, &state->regs[arch->fp]))
		return 0;
	state->regs[arch->sp] = frame + 2 * sizeof(u64);
	return ip;
}

static bool sampled_register(const struct sample *sample, int bit, u64 *value)
{
	u64 mask = sample->event->attr.sample_regs_user;

	if (!(mask >> bit & 1))
		return false;
	memcpy(value,
	       (const char *)sample->regs +
		       sizeof(u64) * __builtin_popcountll(mask & ((1ULL << bit) - 1)),
	       sizeof(*value));
	return true;
}

int unwinder__walk(struct unwinder *unwinder, const struct maps *maps, const struct sample *sample,
		   u64 *ips, int max)
{
	const struct unwind_arch *arch = unwinder->arch;
	struct cfi_state state = { .stack = sample->stack, .stack_size = sample->stack_size };
	int nr = 0;
	u64 ip;

	if (!arch || sample->regs_abi != PERF_SAMPLE_REGS_ABI_64) {
		if (!unwinder->warned)
			pr_warning("DWARF stacks are unwound only for 64-bit x86 and Arm programs");
		unwinder->warned = true;
		return 0;
	}
	for (int reg = 0; reg < arch->nr_regs; reg++)
		state.known |= (u64)sampled_register(sample, arch->perf_regs[reg], &state.regs[reg])
			       << reg;
	state.stack_start = state.regs[arch->sp];
	if (!sampled_register(sample, arch->perf_ip, &ip))
		return 0;

	while (ip && nr < max) {
		const struct map *map = maps__find(maps, ip);
		const struct rule *rule = map ? find_rule(unwinder, map, ip) : &(struct rule){};
		u64 sp = state.regs[arch->sp];

		if (!rule)
			return -ENOMEM;
		/* A signal handler returns to the start of its trampoline, which made no call. */
		ips[nr] = ip + (nr && rule->signal_frame);
		nr++;
		ip = rule->found ? step_by_rule(arch, rule, &state) :
				   step_by_frame_pointer(arch, &state);
		ip &= arch->code_mask;
		if (ip && !rule->signal_frame)
			ip--;
		if (ip == ips[nr - 1] && sp == state.regs[arch->sp])
			break;
	}
	return nr;
}

u64 unwinder__link_register(const struct unwinder *unwinder, const struct sample *sample)
{
	const struct unwind_arch *arch = unwinder->arch;
	u64 link;

	if (!arch || !arch->perf_link || sample->regs_abi != PERF_SAMPLE_REGS_ABI_64 ||
	    !sampled_register(sample, arch->perf_link, &link))
		return 0;
	return link & arch->code_mask;
}

int unwinder__return_place(struct unwinder *unwinder, const struct maps *maps, u64 ip)
{
	const struct map *map = maps__find(maps, ip);
	const struct rule *rule = map ? find_rule(unwinder, map, ip) : &(struct rule){};

	if (!rule)
		return -ENOMEM;
	if (!rule->found)
		return RETURN_UNKNOWN;
	if (rule->outermost || rule->signal_frame)
		return RETURN_NOWHERE;
	for (int i = 0; i < rule->nr_saved; i++) {
		if (rule->saved[i].reg == rule->return_reg)
			return RETURN_SAVED;
	}
	return RETURN_IN_REGISTER;
}
