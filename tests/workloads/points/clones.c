// SPDX-License-Identifier: GPL-2.0-only
/* Functions that GCC clones and splits at -O2. In each of 70 rounds, split() is called 3 times. */
#include <stdio.h>
#include <stdlib.h>

long split(long number);

volatile long sink;

static __attribute__((noinline)) void cloned(long fixed, long number)
{
	sink = fixed * number;
}

static __attribute__((noinline, cold)) void rarely(void)
{
	sink = -1;
}

static __attribute__((noinline)) void chilly(long number)
{
	if (number % 10 == 0) {
		rarely();
		sink = number;
	}
	sink = 2 * number;
}

long split(long number)
{
	if (__builtin_expect(number % 2, 1))
		return 0;
#pragma GCC unroll 20
	for (int i = 0; i < 20; i++)
		printf("%ld %ld\n", number + i, sink);
	return sink;
}

int main(void)
{
	long (*volatile pointer)(long) = split;

	for (long i = sink; i < 70; i++) {
		cloned(3, i);
		chilly(i);
		sink = split(i);
		sink = split(i + sink % 2);
		sink = pointer(i);
	}
	return 0;
}
