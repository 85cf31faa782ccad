// SPDX-License-Identifier: GPL-2.0-only
/* Passes query() two strings of each pair of lengths that is on the command line. */
#include <stdlib.h>
#include <string.h>

static char texts[2][8192];

__attribute__((noinline)) static void query(const char *first, int number, const char *second)
{
	__asm__ volatile("" : : "r"(first), "r"(number), "r"(second) : "memory");
}

int main(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2) {
		memset(texts, 0, sizeof(texts));
		memset(texts[0], 'a', strtoul(argv[i], NULL, 10) % sizeof(*texts));
		memset(texts[1], 'b', strtoul(argv[i + 1], NULL, 10) % sizeof(*texts));
		query(texts[0], i, texts[1]);
	}
	return 0;
}
