// SPDX-License-Identifier: GPL-2.0-only
/* Calls arm64 functions that start with awkward instructions, 100 times each. */
long moved_hint(long n);
long moved_literal(long n);
long stuck_literal(void);
void stuck_exclusive(long *counter);

#define FUNCTION(name, code)                                                           \
	__asm__(".text; .type " #name ", %function; " #name ": " code "; .size " #name \
		", . - " #name)

FUNCTION(moved_hint, "yield; add x0, x0, 1; ret");
FUNCTION(moved_literal, "ldr x9, 1f; add x0, x0, x9; ret; 1: .quad 2");
FUNCTION(stuck_literal, "ldr x0, 1f; 2: cbz x0, 2b; ret; 1: .quad 3");
FUNCTION(stuck_exclusive, "1: ldxr x1, [x0]; add x1, x1, 1; stxr w2, x1, [x0]; cbnz w2, 1b; ret");

int main(void)
{
	long counter = 0, wrong = 0;

	for (long i = 0; i < 100; i++) {
		wrong +=
			moved_hint(i) != i + 1 || moved_literal(i) != i + 2 || stuck_literal() != 3;
		stuck_exclusive(&counter);
	}
	return wrong || counter != 100;
}
