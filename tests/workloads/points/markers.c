// SPDX-License-Identifier: GPL-2.0-only
/* Passes each marker 10 times at each of its sites, with operands of all the usual forms. */
#define _SDT_HAS_SEMAPHORES 1 // NOLINT(bugprone-reserved-identifier)
#include <sys/sdt.h>

#define SEMAPHORE(name) \
	volatile unsigned short shop_##name##_semaphore __attribute__((section(".probes")))
/* Weak, so that the compiler neither inlines them nor knows their arguments. */
#define SITE __attribute__((weak)) void

SEMAPHORE(widths);
SEMAPHORE(globals);
SEMAPHORE(indexed);
SEMAPHORE(local);
SEMAPHORE(twice);
SEMAPHORE(guarded);
SEMAPHORE(none);

long total = 5, values[] = { 1, 2, -4, 8 };
struct {
	long first;
	short second;
} pair = { 1, -6 };
__thread int own[] = { 11, 12, 13 };
volatile long two = 2;

void widths(signed char a, unsigned short b, int c, const long *d);
void globals(void);
void indexed(const long *array, long index);
void local(long index);
void twice_a(long value, long other);
void twice_b(long other, long value);

SITE widths(signed char a, unsigned short b, int c, const long *d)
{
	DTRACE_PROBE5(shop, widths, a, b, c, d[1], -3);
}

SITE globals(void)
{
	DTRACE_PROBE2(shop, globals, total, pair.second);
}

SITE indexed(const long *array, long index)
{
	DTRACE_PROBE2(shop, indexed, index, array[index]);
}

SITE local(long index)
{
	DTRACE_PROBE2(shop, local, own[1], own[index]);
}

/* Both lie at the same place in their pages, and have the value in different registers. */
__attribute__((aligned(4096))) SITE twice_a(long value, long other)
{
	DTRACE_PROBE1(shop, twice, value);
	total += other;
}

__attribute__((aligned(4096))) SITE twice_b(long other, long value)
{
	DTRACE_PROBE1(shop, twice, value);
	total -= other;
}

int main(void)
{
	for (int i = 0; i < 10; i++) {
		widths(-1 - two, 65533 + two, -100000 * two, values);
		globals();
		indexed(values, two);
		local(two);
		twice_a(10 * two, two);
		twice_b(two, 100 * two);
		DTRACE_PROBE1(shop, twice, 7);
		DTRACE_PROBE(shop, none);
		if (shop_guarded_semaphore)
			DTRACE_PROBE1(shop, guarded, two);
	}
	return 0;
}
