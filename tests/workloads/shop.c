// SPDX-License-Identifier: GPL-2.0-only
/*
 * shop [PAYMENTS [NAME]]: calls spend() with known amounts. browse() spends 1 to 100. Then a
 * thread, NAME or "till", has checkout() spend 1000 through an inlined pay(), PAYMENTS or 10 times.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>

#define CALLED __attribute__((noinline, used))

static volatile long total;
static long payments = 10;

static CALLED void spend(long amount)
{
	total += amount;
}

/* A probe on an entry comes before the frame is set up, and so may not see this caller. */
static CALLED void work(long amount)
{
	spend(amount);
}

static CALLED void browse(void)
{
	for (long i = 1; i <= 100; i++)
		work(i);
}

static inline __attribute__((always_inline)) void pay(void)
{
	work(1000);
	total++;
}

static CALLED void *checkout(void *name)
{
	prctl(PR_SET_NAME, name);
	for (long i = 0; i < payments; i++)
		pay();
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t till;

	if (argc > 1)
		payments = atol(argv[1]);
	browse();
	return pthread_create(&till, NULL, checkout, argc > 2 ? argv[2] : "till") ||
	       pthread_join(till, NULL);
}
