// SPDX-License-Identifier: GPL-2.0-only
/*
 * Passes the USDT marked:step with the numbers 0 to N - 1, and calls hit() after each.
 *
 *	marked N
 */
#include <stdlib.h>
#include <sys/sdt.h>

long hit(long number);

__attribute__((noinline)) long hit(long number)
{
	__asm__ volatile("");
	return number;
}

int main(int argc, char **argv)
{
	for (long i = 0; argc == 2 && i < atol(argv[1]); i++) {
		DTRACE_PROBE1(marked, step, i);
		hit(i);
	}
	return argc != 2;
}
