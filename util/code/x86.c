// SPDX-License-Identifier: GPL-2.0-only
/* Decodes x86 instructions, and predicts how arch/x86/kernel/uprobes.c treats a uprobe on each. */
#include <string.h>

#include "util/code/isa.h"

#define IS_ONE_OF(byte, list) (memchr(list, byte, sizeof(list) - 1) != NULL)

#define SEGMENT_PREFIXES "\x26\x2e\x36\x3e"
#define PREFIXES	 SEGMENT_PREFIXES "\x64\x65\x66\x67\xf0\xf2\xf3"
#define REFUSED_OPCODES \
	"\x07\x17\x1f\x6c\x6d\x6e\x6f\xcc\xcd\xce\xcf\xe4\xe5\xe6\xe7\xec\xed\xee\xef\xf1\xf4\xfa\xfb"
#define REFUSED_IN_64_BITS "\x06\x0e\x16\x1e\x27\x2f\x37\x3f\x60\x61\x62\x82\x9a\xd4\xd5\xd6\xea"
/* Opcodes that uprobes treat specially, besides conditional jumps: nop, call, popf, ret and jmp. */
#define SPECIAL_OPCODES "\x90\x9a\x9d\xc2\xc3\xca\xcb\xe8\xe9\xea\xeb"

#define GO_CHECK_INSNS 6

/*
 * The operand bytes that follow each opcode, in rows of 16 opcodes:
 *
 *	m	ModRM
 *	b, B	an 8-bit immediate; B has a ModRM first
 *	w	a 16-bit immediate
 *	z, Z	a 16- or 32-bit immediate; Z has a ModRM first
 *	v	a 16-, 32- or 64-bit immediate
 *	g, G	ModRM, and then b or z if the ModRM selects test
 *	o	an absolute address
 *	j, J	an 8-bit or a 32-bit branch displacement
 *	e	24 bits of immediates
 *	p	a far pointer
 */
static const char one_byte_forms[] = "mmmmbz..mmmmbz.."
				     "mmmmbz..mmmmbz.."
				     "mmmmbz..mmmmbz.."
				     "mmmmbz..mmmmbz.."
				     "................"
				     "................"
				     "..mm....zZbB...."
				     "jjjjjjjjjjjjjjjj"
				     "BZBBmmmmmmmmmmmm"
				     "..........p....."
				     "oooo....bz......"
				     "bbbbbbbbvvvvvvvv"
				     "BBw.mmBZe.w..b.."
				     "mmmmbb..mmmmmmmm"
				     "jjjjbbbbJJpj...."
				     "......gG......mm";
static const char two_byte_forms[] = "mmmm.........m.B"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "................"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "BBBBmmm.mmmmmmmm"
				     "JJJJJJJJJJJJJJJJ"
				     "mmmmmmmmmmmmmmmm"
				     "...mBm.....mBmmm"
				     "mmmmmmmmmmBmmmmm"
				     "mmBmBBBm........"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm"
				     "mmmmmmmmmmmmmmmm";

enum opcode_map {
	MAP_PLAIN,
	MAP_0F,
	MAP_0F38,
	MAP_0F3A
};

#define REX_B 1
#define REX_R 4
#define REX_W 8

struct x86_insn {
	bool is_64;
	const u8 *code;
	u8 at;
	bool lock, rep, segment, short_operand, short_address;
	u8 rex;	    /* the REX prefix, or the same bits from a VEX prefix */
	u8 vex;	    /* the first byte of the VEX or EVEX prefix, or 0 */
	u8 implied; /* the prefix that VEX implies: 0 for none, 1 for 66, 2 for f3, 3 for f2 */
	u8 map, opcode, modrm;
	char form;
};

static void read_prefixes(struct x86_insn *x)
{
	for (; x->at < MACHINE_INSN_MAX; x->at++) {
		u8 byte = x->code[x->at];

		if (x->is_64 && (byte & 0xf0) == 0x40) {
			x->rex = byte;
			continue;
		}
		if (!IS_ONE_OF(byte, PREFIXES))
			return;
		x->rex = 0;
		x->lock |= byte == 0xf0;
		x->rep |= byte == 0xf2 || byte == 0xf3;
		x->segment |= IS_ONE_OF(byte, SEGMENT_PREFIXES);
		x->short_operand |= byte == 0x66;
		x->short_address |= byte == 0x67;
	}
}

static void read_vex(struct x86_insn *x)
{
	const u8 *bytes = x->code + x->at;
	const u8 last = bytes[*bytes == 0xc5 ? 1 : 2];

	x->vex = *bytes;
	x->at += x->vex == 0xc5 ? 2 : x->vex == 0xc4 ? 3 : 4;
	x->map = x->vex == 0xc5 ? MAP_0F : bytes[1] & (x->vex == 0xc4 ? 0x1f : 7);
	x->implied = last & 3;
	if (x->is_64 && x->vex == 0xc5)
		x->rex = ~bytes[1] >> 5 & REX_R;
	else if (x->is_64)
		x->rex = (~bytes[1] >> 5 & 7) | (last >> 4 & REX_W);
}

static void read_opcode(struct x86_insn *x)
{
	const u8 *bytes = x->code + x->at;

	if (IS_ONE_OF(*bytes, "\x62\xc4\xc5") && (x->is_64 || bytes[1] >= 0xc0)) {
		read_vex(x);
	} else if (*bytes == 0x0f) {
		x->map = bytes[1] == 0x38 ? MAP_0F38 : bytes[1] == 0x3a ? MAP_0F3A : MAP_0F;
		x->at += x->map == MAP_0F ? 1 : 2;
	}
	x->opcode = x->code[x->at++];
	if (x->map == MAP_0F)
		x->form = two_byte_forms[x->opcode];
	else if (x->map == MAP_PLAIN)
		x->form = one_byte_forms[x->opcode];
	else
		x->form = x->map == MAP_0F3A ? 'B' : 'm';
}

static void read_modrm(struct x86_insn *x)
{
	const u8 mod = (x->modrm = x->code[x->at++]) >> 6;
	u8 base = x->modrm & 7;

	if (mod == 3)
		return;
	if (!x->is_64 && x->short_address) {
		x->at += !mod && base == 6 ? 2 : mod;
		return;
	}
	if (base == 4)
		base = x->code[x->at++] & 7;
	x->at += mod == 2 || (!mod && base == 5) ? 4 : mod;
}

static u8 modrm_reg(const struct x86_insn *x)
{
	return x->modrm >> 3 & 7;
}

static u8 immediate_size(const struct x86_insn *x)
{
	const u8 z = x->short_operand && !(x->rex & REX_W) ? 2 : 4;

	switch (x->form) {
	case 'b':
	case 'B':
	case 'j':
		return 1;
	case 'w':
		return 2;
	case 'e':
		return 3;
	case 'z':
	case 'Z':
		return z;
	case 'J':
		return x->is_64 ? 4 : z;
	case 'v':
		return x->rex & REX_W ? 8 : z;
	case 'o':
		return (x->is_64 ? 8 : 4) >> x->short_address;
	case 'p':
		return z + 2;
	case 'g':
		return modrm_reg(x) < 2;
	case 'G':
		return modrm_reg(x) < 2 ? z : 0;
	default:
		return 0;
	}
}

static bool is(const struct x86_insn *x, enum opcode_map map, u8 opcode)
{
	return !x->vex && x->map == map && x->opcode == opcode;
}

/* The kernel checks only the first opcode byte, and ignores that VEX has its own opcode maps. */
static const char *why_refused(const struct x86_insn *x)
{
	const bool first = x->vex || x->map == MAP_PLAIN;

	if (x->lock)
		return "the kernel probes no instruction with a lock prefix";
	if (x->segment)
		return "the kernel probes no instruction with a segment prefix";
	if (x->short_operand && (x->form == 'j' || x->form == 'J'))
		return "the kernel probes no jump or call with a size prefix";
	if (first && (IS_ONE_OF(x->opcode, REFUSED_OPCODES) ||
		      (x->is_64 && IS_ONE_OF(x->opcode, REFUSED_IN_64_BITS)) ||
		      (x->opcode == 0x8e && modrm_reg(x) == 2)))
		return x->vex ?
			       "the kernel takes this AVX instruction for one that it cannot probe" :
			       "the kernel probes no instruction that traps or is privileged";
	return NULL;
}

static const char *why_harmful(const struct x86_insn *x)
{
	if (x->vex && ((x->opcode & 0xf0) == 0x70 || IS_ONE_OF(x->opcode, SPECIAL_OPCODES)))
		return "the kernel may take this AVX instruction for a jump, and not run it";
	if (is(x, MAP_PLAIN, 0x90) && x->rex & REX_B)
		return "the kernel takes this xchg for a nop, and does not run it";
	if (is(x, MAP_PLAIN, 0x9c))
		return "this pushf would save the kernel's single-step flag";
	if (is(x, MAP_0F, 0x05) || is(x, MAP_0F, 0x34))
		return "the kernel would run the instruction after this system call out of place";
	if (!x->vex && x->map == MAP_PLAIN && x->rep &&
	    IS_ONE_OF(x->opcode, "\xa4\xa5\xa6\xa7\xaa\xab\xac\xad\xae\xaf"))
		return "the probe would fire for each repetition of this string instruction";
	return NULL;
}

static s8 dwarf_number(const struct x86_insn *x, u8 field, u8 rex_bit)
{
	static const s8 numbers[] = { 0, 2, 1, 3, 7, 6, 4, 5 };

	return x->rex & rex_bit ? 8 + (field & 7) : numbers[field & 7];
}

/*
 * Finds the memory and general registers that a VEX instruction writes. Most write only vector and
 * mask registers, so only the exceptions are listed. Returns false if the effects are unknown.
 */
static bool find_vex_effects(const struct x86_insn *x, struct machine_insn *insn)
{
	const u8 op = x->opcode;
	bool to_rm = false, stores;

	if (x->map == MAP_0F) {
		if (IS_ONE_OF(op, "\x2c\x2d\x50\x93\xc5\xd7") ||
		    (IS_ONE_OF(op, "\x78\x79") && x->implied > 1))
			insn->writes = dwarf_number(x, modrm_reg(x), REX_R);
		to_rm = op == 0x7e && x->implied == 1;
		stores = IS_ONE_OF(op, "\x11\x13\x17\x29\x2b\x7f\x91\xae\xd6\xe7\xf7");
	} else if (x->map == MAP_0F38 && op < 0xe0) {
		stores = IS_ONE_OF(op, "\x2e\x2f\x4b\x63\x8a\x8b\x8e\xa0\xa1\xa2\xa3") ||
			 (x->implied == 2 && op < 0x36);
	} else if (x->map == MAP_0F3A && op != 0x61 && op != 0x63 && op != 0xf0) {
		to_rm = IS_ONE_OF(op, "\x14\x15\x16\x17");
		stores = IS_ONE_OF(op, "\x19\x1b\x1d\x39\x3b");
	} else {
		return false;
	}
	if (x->modrm < 0xc0)
		insn->writes_memory = to_rm || stores;
	else if (to_rm)
		insn->writes = dwarf_number(x, x->modrm, REX_B);
	return true;
}

static bool find_lock_effects(const struct x86_insn *x, struct machine_insn *insn)
{
	insn->writes_memory = insn->reads_it = true;
	if (is(x, MAP_0F, 0xb0) || is(x, MAP_0F, 0xb1))
		insn->writes = 0;
	else if (is(x, MAP_0F, 0xc1) || is(x, MAP_PLAIN, 0x87))
		insn->writes = dwarf_number(x, modrm_reg(x), REX_R);
	return !is(x, MAP_0F, 0xc0) && !is(x, MAP_0F, 0xc7) && !is(x, MAP_PLAIN, 0x86);
}

static void find_way_past(const struct x86_insn *x, struct machine_insn *insn)
{
	/* 64-bit mode ignores these prefixes, even on a breakpoint, so probe the next byte. */
	if (x->is_64 && IS_ONE_OF(*x->code, SEGMENT_PREFIXES) && !x->lock)
		insn->pass = 1;
	else if (insn->is_nop || (x->vex && find_vex_effects(x, insn)) ||
		 (x->lock && find_lock_effects(x, insn)))
		insn->pass = insn->len;
}

static void judge(const struct x86_insn *x, struct machine_insn *insn)
{
	const char *refused = why_refused(x), *harmful = why_harmful(x);

	insn->opcode = x->opcode | x->map << 8 | x->implied << 13 | x->vex << 16 | x->lock << 24 |
		       x->segment << 25 | x->short_operand << 26;
	if (refused || harmful) {
		insn->verdict = refused ? UPROBE_REFUSED : UPROBE_HARMS;
		insn->why = refused ?: harmful;
	} else if (x->vex == 0x62 || x->map > MAP_0F3A) {
		insn->verdict = UPROBE_UNSURE;
		insn->why = "this kernel does not know this AVX-512 instruction";
	}
	if (insn->why)
		find_way_past(x, insn);
}

static bool decode(const u8 *code, size_t size, bool is_64, struct machine_insn *insn)
{
	u8 padded[2 * MACHINE_INSN_MAX] = {};
	struct x86_insn x = { is_64, .code = padded };
	size_t immediate;
	s32 far;

	memcpy(padded, code, min_t(size_t, size, MACHINE_INSN_MAX));
	read_prefixes(&x);
	read_opcode(&x);
	if (strchr("mBZgG", x.form))
		read_modrm(&x);
	immediate = immediate_size(&x);
	*insn = (struct machine_insn){ .len = x.at + immediate, .writes = NO_REGISTER };
	if (insn->len > min_t(size_t, size, MACHINE_INSN_MAX))
		return false;
	insn->is_nop = is(&x, MAP_0F, 0x1f) || (is(&x, MAP_PLAIN, 0x90) && !(x.rex & REX_B));
	insn->starts_frame =
		(!x.vex && x.map == MAP_PLAIN && (x.opcode & 0xf8) == 0x50) ||
		(is(&x, MAP_0F, 0x1e) && x.rep) ||
		((is(&x, MAP_PLAIN, 0x81) || is(&x, MAP_PLAIN, 0x83)) && x.modrm == 0xec);
	insn->returns = is(&x, MAP_PLAIN, 0xc3) || is(&x, MAP_PLAIN, 0xc2);
	insn->jumps = !x.vex && (x.form == 'j' || x.form == 'J') && !is(&x, MAP_PLAIN, 0xe8);
	memcpy(&far, padded + x.at, sizeof(far));
	insn->distance = insn->len + (s64)(immediate == 1 ? (s8)far : far);
	judge(&x, insn);
	return true;
}

static bool decode_64(const u8 *code, size_t size, struct machine_insn *insn)
{
	return decode(code, size, true, insn);
}

static bool decode_32(const u8 *code, size_t size, struct machine_insn *insn)
{
	return decode(code, size, false, insn);
}

static bool may_branch_far(const u8 *code, size_t size, s64 *distance)
{
	const size_t len = *code == 0x0f ? 6 : 5;
	s32 far;

	if (size < len || (*code == 0x0f ? (code[1] & 0xf0) != 0x80 : (*code | 1) != 0xe9))
		return false;
	memcpy(&far, code + len - sizeof(far), sizeof(far));
	*distance = (s64)len + far;
	return true;
}

/* The check ends with a cmp against the stack limit, at offset 16 in the goroutine, and a jbe. */
static size_t go_stack_check(const u8 *code, size_t size)
{
	struct machine_insn insn;
	bool compared = false;
	size_t at = 0;

	for (int i = 0; i < GO_CHECK_INSNS && decode_64(code + at, size - at, &insn); i++) {
		const u8 *bytes = code + at;

		at += insn.len;
		if (compared)
			return insn.jumps && (*bytes == 0x76 || bytes[1] == 0x86) ? at : 0;
		compared =
			insn.len == 4 && bytes[1] == 0x3b && bytes[2] >> 6 == 1 && bytes[3] == 16;
	}
	return 0;
}

const struct isa x86_64_isa = {
	.align = 1,
	.return_registers = 1 << 7,
	.scratch = 1 << 0 | 1 << 11, /* r11, and rax: only a variadic call's float count */
	.decode = decode_64,
	.may_branch_far = may_branch_far,
	.go_stack_check = go_stack_check,
	.sp = 7,
	.cfa_offset = 8,
};

const struct isa i386_isa = {
	.align = 1,
	.return_registers = 1 << 7,
	.decode = decode_32,
	.may_branch_far = may_branch_far,
	.sp = 4,
	.cfa_offset = 4,
};
