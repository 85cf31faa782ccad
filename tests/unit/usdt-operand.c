// SPDX-License-Identifier: GPL-2.0-only
#include "tests/unit/unit.h"

#include <elf.h>

#include "util/fetch/usdt-operand.h"

#define SITE 0x1000

static const char *find_symbol(void *arg __maybe_unused, const char *name,
			       enum usdt_symbol_kind kind, s64 *value)
{
	*value = kind == USDT_SYMBOL_ADDRESS ? 0x4010 : kind == USDT_SYMBOL_TPOFF ? -32 : 16;
	return strcmp(name, "var") == 0 || strcmp(name, "n.0") == 0 || strcmp(name, "cx") == 0 ?
		       NULL :
		       "is unknown";
}

/* As in "s4 *(r5+r4<<3+16)". Registers go by their DWARF numbers. */
static void describe(const struct usdt_operand *operand, struct buf *out)
{
	buf__printf(out, "%c%d ",
		    operand->is_float  ? 'f' :
		    operand->is_signed ? 's' :
					 'u',
		    operand->size);
	buf__printf(out, "%s%s", operand->memory ? "*(" : "", operand->thread ? "tp+" : "");
	if (operand->base != USDT_NO_REGISTER)
		buf__printf(out, "r%d%s+", operand->base, operand->low_bit ? "h" : "");
	if (operand->index != USDT_NO_REGISTER)
		buf__printf(out, "%c%d<<%d+",
			    !operand->index_is_32    ? 'r' :
			    operand->index_is_signed ? 's' :
						       'u',
			    operand->index, operand->scale);
	buf__printf(out, "%" PRId64 "%s", operand->offset, operand->memory ? ")" : "");
}

static void expect(u16 machine, const char *text, const char *wanted)
{
	const struct usdt_site site = { machine, SITE, .find_symbol = find_symbol };
	struct buf got = {};

	while (*(text += strspn(text, " "))) {
		struct usdt_operand operand;

		text += usdt_operand__parse(&operand, text, &site);
		buf__printf(&got, "%s", got.len ? ", " : "");
		if (operand.unreadable)
			buf__printf(&got, "?");
		else
			describe(&operand, &got);
	}
	assert_string_equal(buf__text(&got), wanted);
	buf__exit(&got);
}

UNIT_TEST(att_syntax)
{
	expect(EM_X86_64, "8@%rax -4@%edi 2@%r10w -1@%r15b 1@%sil -1@%bh 4f@%r9d",
	       "u8 r0+0, s4 r5+0, u2 r10+0, s1 r15+0, u1 r4+0, s1 r3h+0, f4 r9+0");
	expect(EM_X86_64, "-4@$-3 4@$-1 -8@$5000000000 -1@$255 8@$var",
	       "s4 -3, u4 4294967295, s8 5000000000, s1 -1, u8 16400");
	expect(EM_X86_64, "8@(%rdi) -4@-20(%rbp) -8@16(%rdi,%rsi,8) 1@(%rdi,%rsi) 4@var(,%rdi,4)",
	       "u8 *(r5+0), s4 *(r6+-20), s8 *(r5+r4<<3+16), u1 *(r5+r4<<0+0), u4 *(r5<<2+16400)");
	expect(EM_X86_64, "8@var(%rip) 8@8+var(%rip) 8@n.0-8(%rip) 4@var+4 4@cx",
	       "u8 *(r16+12304), u8 *(r16+12312), u8 *(r16+12296), u4 *(16404), u4 *(16400)");
	expect(EM_X86_64,
	       "8@%fs:var@tpoff 4@%fs:4+var@TPOFF(,%rdi,4) 4@%fs:(%rax) 4@8+var@dtpoff(%rax)",
	       "u8 *(tp+-32), u4 *(tp+r5<<2+-28), u4 *(tp+r0+0), u4 *(r0+24)");
	expect(EM_X86_64, "%rdi -8(%rbp)", "u8 r5+0, u8 *(r6+-8)");
	expect(EM_386, "-4@8(%eax,%edx,4) 8f@16(%esp) 8f@%edx 4@%gs:var@ntpoff 4@var@GOTOFF(%eax)",
	       "s4 *(r0+s1<<2+8), f8 *(r7+16), ?, ?, ?");
}

UNIT_TEST(intel_syntax)
{
	expect(EM_X86_64, "8@rdx -4@-3 -8@QWORD PTR 16[rdi+rsi*8] -8@QWORD PTR [rsp-40+rdi*8]",
	       "u8 r1+0, s4 -3, s8 *(r5+r4<<3+16), s8 *(r7+r5<<3+-40)");
	expect(EM_X86_64,
	       "8@QWORD PTR var[rip+8] 4@DWORD PTR fs:var@tpoff[4+rdi*4] 8@OFFSET FLAT:var",
	       "u8 *(r16+12312), u4 *(tp+r5<<2+-28), u8 16400");
	expect(EM_X86_64, "-8@[rsp - 8] 8@[rip + offset var] 4@dword ptr [rdi + 4*rsi - 2]",
	       "s8 *(r7+-8), u8 *(r16+12304), u4 *(r5+r4<<2+-2)");
}

UNIT_TEST(arm64)
{
	expect(EM_AARCH64, "-8@x2 4@w30 -4@-3 4@#7 8@xzr 8@sp 8@[sp] -8@[x4, 16] 8@[x29, #-8]",
	       "s8 r2+0, u4 r30+0, s4 -3, u4 7, u8 0, u8 r31+0, u8 *(r31+0), s8 *(r4+16), u8 *(r29+-8)");
	expect(EM_AARCH64,
	       "1@[x0, x1] 8@[x0, x1, lsl 3] 4@[x0, w1, sxtw 2] 1@[x0, w1, uxtw] 8@[x0, #:lo12:var+8]",
	       "u1 *(r0+r1<<0+0), u8 *(r0+r1<<3+0), u4 *(r0+s1<<2+0), u1 *(r0+u1<<0+0), u8 *(r0+24)");
	expect(EM_AARCH64, "8f@d0 4f@v1 8@x31 8@[x0, #:lo12:.LANCHOR0] 8@x1",
	       "?, ?, ?, ?, u8 r1+0");
}

UNIT_TEST(a_bad_operand_spoils_only_itself)
{
	expect(EM_X86_64,
	       "8f@%xmm0 16f@8(%rsp) 8f@.LC1(%rip) 8@8(%rip) 8@(%rax,%rbx,3) 8@%r7 8@ 0@%rax 8f@%st(1) 8@%rdi",
	       "?, ?, ?, ?, ?, ?, ?, ?, ?, u8 r5+0");
}

UNIT_TEST(any_text_gives_a_usable_operand_or_a_reason)
{
	static const char *const pieces[] = { "8@", "-4@", "%",	 "rax",	   "rip", "x1",
					      "w2", "(",   ")",	 "[",	   ",",	  " ",
					      "*",  "+",   "-",	 "$",	   "8",	  "64",
					      ":",  "var", "fs", "@tpoff", "lsl", "\xc3" };
	unsigned short seed[3] = { 14 };

	for (int round = 0; round < 50000; round++) {
		const struct usdt_site site = { round % 2 ? EM_X86_64 : EM_AARCH64, SITE,
						.find_symbol = find_symbol };
		struct usdt_operand operand;
		struct buf text = {};

		buf__printf(&text, "8@");
		for (unsigned int i = pick(seed, 9); i; i--)
			buf__printf(&text, "%s", pieces[pick(seed, ARRAY_SIZE(pieces))]);
		assert_in_range(usdt_operand__parse(&operand, text.data, &site), 1, text.len);
		assert_in_range(operand.base + 1, 0, 32);
		assert_in_range(operand.index + 1, 0, 32);
		assert_in_range(operand.scale, 0, 4);
		buf__exit(&text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(att_syntax),
		cmocka_unit_test(intel_syntax),
		cmocka_unit_test(arm64),
		cmocka_unit_test(a_bad_operand_spoils_only_itself),
		cmocka_unit_test(any_text_gives_a_usable_operand_or_a_reason),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
