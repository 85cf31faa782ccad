// SPDX-License-Identifier: GPL-2.0-only
/* The second file of main.c's program. */
#include "shared.h"

struct hidden {
	long padding, secret;
};

long other_global = 41;

/* Its parameter comes second here. */
static CALLED void twin(long unused, long number)
{
	sink = unused + number;
}

CALLED void call_other_twin(long number)
{
	twin(-1, number);
}

CALLED struct hidden *make_hidden(long number)
{
	static struct hidden hidden;

	hidden.secret = number;
	return &hidden;
}
