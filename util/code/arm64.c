// SPDX-License-Identifier: GPL-2.0-only
/* Decodes arm64 instructions, and predicts how arch/arm64/kernel/probes treats a uprobe on each. */
#include <string.h>

#include "util/code/isa.h"

#define INSN_SIZE 4
#define NOP	  0xd503201f

#define GO_LOAD_LIMIT  0xf9400b90 /* ldr x16, [x28, #16] */
#define GO_CHECK_INSNS 8

struct pattern {
	u32 mask, bits;
};

static const struct pattern call = { 0xfc000000, 0x94000000 };
static const struct pattern branch_if_lower_or_same = { 0xff00001f, 0x54000009 };
static const struct pattern hint = { 0xfffff01f, NOP };
static const struct pattern literal_load = { 0x3b000000, 0x18000000 };
static const struct pattern exclusive = { 0x3f800000, 0x08000000 };
static const struct pattern exclusive_load = { 0x3fc00000, 0x08400000 };
static const struct pattern pair_swap = { 0xbfa00000, 0x08200000 };
static const struct pattern unconditional = { 0x7c000000, 0x14000000 };
static const struct pattern plain_return = { 0xfffffc1f, 0xd65f0000 };
static const struct pattern register_branch = { 0xfe000000, 0xd6000000 };

static bool fits(u32 word, struct pattern pattern)
{
	return (word & pattern.mask) == pattern.bits;
}

static u32 word_at(const u8 *code)
{
	u32 word;

	memcpy(&word, code, sizeof(word));
	return word;
}

/* Each kind of branch encodes its distance, in instructions, in a different bit field. */
static bool may_branch_far(const u8 *code, size_t size, s64 *distance)
{
	static const struct {
		struct pattern pattern;
		u8 shift, bits;
	} branches[] = {
		{ { 0x7c000000, 0x14000000 }, 0, 26 }, /* b, bl */
		{ { 0xff000000, 0x54000000 }, 5, 19 }, /* b.cond */
		{ { 0x7e000000, 0x34000000 }, 5, 19 }, /* cbz, cbnz */
		{ { 0x7e000000, 0x36000000 }, 5, 14 }, /* tbz, tbnz */
	};

	for (size_t i = 0; size >= INSN_SIZE && i < ARRAY_SIZE(branches); i++) {
		const int unused = 32 - branches[i].bits;

		if (!fits(word_at(code), branches[i].pattern))
			continue;
		*distance = (s64)((s32)(word_at(code) >> branches[i].shift << unused) >> unused) *
			    INSN_SIZE;
		return true;
	}
	return false;
}

static const char *why_refused(u32 word)
{
	static const struct {
		struct pattern pattern;
		const char *why;
	} refused[] = {
		{ { 0xff000000, 0xd4000000 }, "the kernel probes no system call or trap" },
		{ { 0xfff00000, 0xd5100000 }, "the kernel probes no write to a system register" },
		{ { 0xfff8f01f, 0xd500401f }, "the kernel probes no write to a system register" },
		{ { 0xfe000800, 0xd6000800 }, "the kernel probes no branch that authenticates" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		if (fits(word, refused[i].pattern))
			return refused[i].why;
	}
	if (fits(word, exclusive))
		return "the kernel probes no exclusive load or store";
	return fits(word, literal_load) ? "the kernel probes no load of a literal" : NULL;
}

/*
 * Returns whether @word is a hint that the kernel refuses to probe. It can single-step nop, and the
 * pointer authentication and BTI hints that start many functions.
 */
static bool is_odd_hint(u32 word)
{
	const u32 number = word >> 5 & 0x7f;

	return fits(word, hint) && number && (number < 7 || (number > 14 && number < 24));
}

static bool decode(const u8 *code, size_t size, struct machine_insn *insn)
{
	const u32 word = size < INSN_SIZE ? 0 : word_at(code);

	*insn = (struct machine_insn){ .len = INSN_SIZE,
				       .is_nop = word == NOP,
				       .returns = fits(word, plain_return),
				       .why = why_refused(word),
				       .opcode = word >> 22,
				       .writes = NO_REGISTER };
	insn->jumps = may_branch_far(code, size, &insn->distance) && !fits(word, call);
	if (is_odd_hint(word)) {
		insn->why = "the kernel probes no hint such as yield or wfe";
		insn->opcode = word;
		insn->pass = INSN_SIZE;
	} else if (fits(word, literal_load)) {
		/* The other literal loads write a vector register, or only prefetch. */
		if (!(word >> 26 & 1) && word >> 30 != 3)
			insn->writes = word & 31;
		insn->pass = INSN_SIZE;
	}
	insn->verdict = insn->why ? UPROBE_REFUSED : UPROBE_WORKS;
	return size >= INSN_SIZE;
}

static size_t go_stack_check(const u8 *code, size_t size)
{
	size = min_t(size_t, size, (size_t)GO_CHECK_INSNS * INSN_SIZE);
	if (size < INSN_SIZE || word_at(code) != GO_LOAD_LIMIT)
		return 0;
	for (size_t at = INSN_SIZE; at + INSN_SIZE <= size; at += INSN_SIZE) {
		if (fits(word_at(code + at), branch_if_lower_or_same))
			return at + INSN_SIZE;
	}
	return 0;
}

/* A trap clears an exclusive load's reservation, so the store fails and the loop repeats. */
static bool ends_in_atomic(const u8 *code, size_t size)
{
	for (; size >= INSN_SIZE; size -= INSN_SIZE) {
		const u32 word = word_at(code + size - INSN_SIZE);

		if (fits(word, exclusive) || fits(word, unconditional) ||
		    fits(word, register_branch))
			return fits(word, exclusive_load) && !fits(word, pair_swap);
	}
	return false;
}

const struct isa arm64_isa = {
	.align = INSN_SIZE,
	.return_registers = 3ULL << 30,
	.scratch = 0x3fe00, /* x9 to x17 */
	.decode = decode,
	.may_branch_far = may_branch_far,
	.go_stack_check = go_stack_check,
	.ends_in_atomic = ends_in_atomic,
	.sp = 31,
};
