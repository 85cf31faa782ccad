// SPDX-License-Identifier: GPL-2.0-only
/* Calls library.c's new work() 70 times and its old one 5 times, after an optional gate. */
#include <stddef.h>

#include "../gate.h"

void work(long number);
void old_work(long number);

__asm__(".symver old_work, work@V1");

int main(int argc, char **argv)
{
	pass_gate(argc > 1 ? argv[1] : NULL);
	for (long i = 0; i < 70; i++)
		work(i);
	for (long i = 0; i < 5; i++)
		old_work(i);
	return 0;
}
