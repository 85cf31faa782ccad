// SPDX-License-Identifier: GPL-2.0-only
#include "tests/unit/unit.h"

#include "util/code/isa.h"

#define BYTES(text) (const u8 *)(text), sizeof(text) - 1

struct known {
	const u8 *code;
	size_t len;
	enum uprobe_verdict verdict;
	u8 pass;
};

static void expect_all(const struct isa *isa, const struct known *list, size_t nr)
{
	for (const struct known *known = list; known < list + nr; known++) {
		struct machine_insn insn;

		if (!isa->decode(known->code, known->len, &insn) || insn.len != known->len ||
		    insn.verdict != known->verdict || insn.pass != known->pass)
			fail_msg("instruction %td: length %d, verdict %d, pass %d", known - list,
				 insn.len, insn.verdict, insn.pass);
		assert_false(isa->decode(known->code, known->len - 1, &insn));
	}
}

UNIT_TEST(x86_64)
{
	static const struct known list[] = {
		{ BYTES("\xf3\x0f\x1e\xfa"), UPROBE_WORKS, 0 },		    /* endbr64 */
		{ BYTES("\x48\xb8\1\2\3\4\5\6\7\1"), UPROBE_WORKS, 0 },	    /* movabs */
		{ BYTES("\x66\xf7\x44\x24\x08\1\2"), UPROBE_WORKS, 0 },	    /* testw */
		{ BYTES("\x64\x48\x8b\x04\x25\1\2\3\4"), UPROBE_WORKS, 0 }, /* mov %fs:N */
		{ BYTES("\x66\x0f\x3a\x63\xc1\x1a"), UPROBE_WORKS, 0 },	    /* pcmpistri */
		{ BYTES("\xc5\xfb\x58\xc1"), UPROBE_WORKS, 0 },		    /* vaddsd */
		{ BYTES("\xcd\x80"), UPROBE_REFUSED, 0 },		    /* int */
		{ BYTES("\x3e\xff\xe0"), UPROBE_REFUSED, 1 },		    /* notrack jmp */
		{ BYTES("\xf0\xff\x0f"), UPROBE_REFUSED, 3 },		    /* lock dec */
		{ BYTES("\xf0\x48\x0f\xc7\x0f"), UPROBE_REFUSED, 0 },	    /* lock cmpxchg16b */
		{ BYTES("\xc5\xf9\x6e\xc6"), UPROBE_REFUSED, 4 },	    /* vmovd */
		{ BYTES("\xc5\xf8\x77"), UPROBE_HARMS, 3 },		    /* vzeroupper */
		{ BYTES("\xc5\xf9\xeb\xc1"), UPROBE_HARMS, 4 },		    /* vpor */
		{ BYTES("\xc4\xe2\xf1\x9d\xc2"), UPROBE_HARMS, 5 },	    /* vfnmadd132sd */
		{ BYTES("\x62\xe2\x7d\x28\x7a\xc6"), UPROBE_HARMS, 6 },	    /* vpbroadcastb */
		{ BYTES("\x62\xf1\x7c\x48\x58\xc1"), UPROBE_UNSURE, 6 },    /* vaddps %zmm */
	};

	expect_all(&x86_64_isa, list, ARRAY_SIZE(list));
}

UNIT_TEST(i386_differs)
{
	static const struct known list[] = {
		{ BYTES("\x40"), UPROBE_WORKS, 0 },	      /* inc */
		{ BYTES("\x60"), UPROBE_WORKS, 0 },	      /* pusha */
		{ BYTES("\xc5\x06"), UPROBE_WORKS, 0 },	      /* lds */
		{ BYTES("\xa1\1\2\3\4"), UPROBE_WORKS, 0 },   /* mov N,%eax */
		{ BYTES("\x3e\xff\xe0"), UPROBE_REFUSED, 0 }, /* notrack jmp */
	};

	expect_all(&i386_isa, list, ARRAY_SIZE(list));
}

UNIT_TEST(arm64)
{
	static const struct known list[] = {
		{ BYTES("\x3f\x23\x03\xd5"), UPROBE_WORKS, 0 },	  /* paciasp */
		{ BYTES("\x5f\x24\x03\xd5"), UPROBE_WORKS, 0 },	  /* bti c */
		{ BYTES("\xc0\x03\x5f\xd6"), UPROBE_WORKS, 0 },	  /* ret */
		{ BYTES("\xff\x0b\x5f\xd6"), UPROBE_REFUSED, 0 }, /* retaa */
		{ BYTES("\x01\x00\x00\xd4"), UPROBE_REFUSED, 0 }, /* svc */
		{ BYTES("\x3f\x20\x03\xd5"), UPROBE_REFUSED, 4 }, /* yield */
	};

	expect_all(&arm64_isa, list, ARRAY_SIZE(list));
}

UNIT_TEST(stack_checks_of_go)
{
	assert_int_equal(x86_64_isa.go_stack_check(BYTES("\x49\x3b\x66\x10\x76\x20\x55")), 6);
	assert_int_equal(x86_64_isa.go_stack_check(
				 BYTES("\x4c\x8d\x64\x24\x80\x4d\x3b\x66\x10\x0f\x86\1\2\0\0\x55")),
			 15);
	assert_int_equal(x86_64_isa.go_stack_check(BYTES("\x48\x3b\x47\x10\x74\x02\xc3")), 0);
	assert_int_equal(
		arm64_isa.go_stack_check(BYTES("\x90\x0b\x40\xf9\xff\x63\x30\xeb\x89\x01\x00\x54")),
		12);
}

UNIT_TEST(no_bytes_are_read_past_the_end)
{
	static const struct isa *const all[] = { &x86_64_isa, &i386_isa, &arm64_isa };
	unsigned short seed[3] = { 15 };

	for (int round = 0; round < 100000; round++) {
		const struct isa *isa = all[round % ARRAY_SIZE(all)];
		const size_t size = 1 + pick(seed, 20);
		u8 *code = malloc(size);
		struct machine_insn insn;
		s64 distance;

		for (size_t i = 0; i < size; i++)
			code[i] = pick(seed, 2) ? pick(seed, 256) :
						  (u8) "\x66\x48\x62\x0f"[pick(seed, 4)];
		if (isa->decode(code, size, &insn)) {
			assert_in_range(insn.len, 1, size);
			assert_in_range(insn.pass, 0, insn.len);
			assert_true(insn.verdict == UPROBE_WORKS || insn.why);
		}
		isa->may_branch_far(code, size, &distance);
		assert_in_range(isa->go_stack_check ? isa->go_stack_check(code, size) : 0, 0, size);
		free(code);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(x86_64),
		cmocka_unit_test(i386_differs),
		cmocka_unit_test(arm64),
		cmocka_unit_test(stack_checks_of_go),
		cmocka_unit_test(no_bytes_are_read_past_the_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
