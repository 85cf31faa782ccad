// SPDX-License-Identifier: GPL-2.0-only
/* A library with two versions of one function, a static function and an IFUNC. */
#include "shared.h"

void work_old(long number);
void work_new(long number);
void picked(void);

volatile long sink;

static CALLED void inner(long number)
{
	sink = number;
}

__asm__(".symver work_old, work@V1");
CALLED void work_old(long number)
{
	sink = -number;
}

__asm__(".symver work_new, work@@V2");
CALLED void work_new(long number)
{
	inner(number);
	sink = 0;
}

static void picked_plain(void)
{
	sink = 1;
}

static __attribute__((used)) void (*choose(void))(void)
{
	return picked_plain;
}

void picked(void) __attribute__((ifunc("choose")));
