// SPDX-License-Identifier: GPL-2.0-only
/*
 * strings ROUNDS [FIRST SECOND]...: passes query() each pair of strings, and the kernel too. Each
 * is its length, "null", or after "cold" a length on pages that are not mapped in yet. A string is
 * one letter over and over, which changes with each string, and "SECRET" lies behind it.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TEXT_SIZE 16384

__attribute__((noinline)) static void query(const char *first, int number, const char *second)
{
	syscall(SYS_symlinkat, first, -1, second);
	__asm__ volatile("" : : "r"(number));
}

static const char *make(char *text, const char *word, int index)
{
	const size_t cold = strncmp(word, "cold", 4) ? 0 : 4;
	const size_t len = strtoul(word + cold, NULL, 10) % (TEXT_SIZE - sizeof(" SECRET"));

	if (strcmp(word, "null") == 0)
		return NULL;
	memset(text, 'a' + index % 26, len);
	memcpy(text + len, "\0SECRET", sizeof(" SECRET"));
	if (cold)
		madvise(text, TEXT_SIZE, MADV_DONTNEED);
	return text;
}

int main(int argc, char **argv)
{
	char *texts = mmap(NULL, (size_t)2 * TEXT_SIZE, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int number = 0;

	if (argc < 2 || texts == MAP_FAILED)
		return 2;
	for (long rounds = strtol(argv[1], NULL, 10); rounds > 0; rounds--) {
		for (int i = 2; i + 1 < argc; i += 2, number++)
			query(make(texts, argv[i], 2 * number), number,
			      make(texts + TEXT_SIZE, argv[i + 1], 2 * number + 1));
	}
	return 0;
}
