// SPDX-License-Identifier: GPL-2.0-only
/*
 * Code of every shape that a probe point can name, built by the tests with each compiler and level
 * of optimisation. Each round, from 0 to N - 1, makes the calls in round_of_calls().
 *
 *	points N [GATE]
 */
#include <stdlib.h>
#include <string.h>

#include "../gate.h"
#include "shared.h"

struct request {
	int id;
	short delta;
	unsigned int low : 3, high : 9;
	int negative : 5;
	char name[8];
	const char *path;
	struct request *next;
	union {
		long grid[2][3];
		char bytes[48];
	};
};

struct pair {
	int first, second;
	long third;
};

struct big {
	long words[4];
};

volatile long sink;
static long rounds_done;

static CALLED void twin(long number)
{
	sink = number;
}

static inline __attribute__((always_inline)) void folded(long number)
{
	sink = number;
	sink = 0;
}

static CALLED void first_host(long number)
{
	folded(number);
}

static CALLED void second_host(long unused, long number)
{
	sink = unused;
	folded(number);
}

/*
 * Unoptimised, the loop follows the instructions that set up the frame.
 * Optimised, there are none.
 */
static CALLED void looping(long turns)
{
#pragma GCC unroll 1
	do {
		sink = turns;
	} while (--turns > 0);
}

static CALLED void branching(long number)
{
	long doubled = 2 * number + sink;

	if (number % 5 == 0)
		twin(doubled); /* one in five */
	sink = doubled + number;
}

static CALLED int narrow(short small, unsigned char byte, int number, long fourth)
{
	sink = small + byte + number + fourth;
	return -number;
}

static CALLED struct request *serve(struct request *req, struct hidden *hidden)
{
	sink = req->id + (long)hidden;
	return req;
}

struct big crowded(double real, struct pair pair, struct big big, long c, long d, long e,
		   long on_stack);

CALLED struct big crowded(double real, struct pair pair, struct big big, long c, long d, long e,
			  long on_stack)
{
	sink = (long)real + pair.first + pair.second + pair.third + c + d + e + on_stack;
	return big;
}

/* These two are at the same place in their pages, with their parameters in other registers. */
static CALLED __attribute__((aligned(4096))) void paged_one(long number)
{
	sink = number;
}

static CALLED __attribute__((aligned(4096))) void paged_two(long unused, long number)
{
	sink = 3 * unused + number;
}

static CALLED void round_of_calls(long i)
{
	char path[] = "/some/path";
	struct request last = { .id = -(int)i };
	struct request req = { (int)i, -7, 5, 300, -3, "eight", path, &last, .grid[1][2] = i };
	size_t (*volatile measure)(const char *) = strlen;

	twin(i);
	call_other_twin(i);
	first_host(i);
	second_host(-1, i);
	looping(3 + i % 2);
	sink = 0;
	branching(i);
	sink = narrow(-7, 200, (int)i, 4 * i);
	sink = (long)serve(&req, make_hidden(i));
	sink = crowded(1.5, (struct pair){ 1, -2, i }, (struct big){ { 0, 0, 0, 9 } }, 3, 4, 5, i)
		       .words[0];
	paged_one(i);
	paged_two(-1, i);
	sink = (long)measure(path);
	rounds_done += 1 + (sink < 0);
}

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? atol(argv[1]) : 0;

	pass_gate(argc > 2 ? argv[2] : NULL);
	for (long i = 0; i < rounds; i++)
		round_of_calls(i);
	return rounds_done != rounds;
}
