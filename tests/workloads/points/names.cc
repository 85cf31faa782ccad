// SPDX-License-Identifier: GPL-2.0-only
// C++ names. Each function is called a different number of times, and the last one throws.
#include "shared.h"

volatile long sink;

namespace shop
{
struct base {
	long id;
};

struct cart : base {
	CALLED void add(int count)
	{
		sink = id + count;
	}
	CALLED void add(const char *name, long count)
	{
		sink = *name + count;
	}
	CALLED void operator+=(const cart &other)
	{
		sink = id + other.id;
	}
};

template <typename T> CALLED void weigh(T value)
{
	sink = value;
}

static inline __attribute__((always_inline)) void folded(long number)
{
	sink = number;
}

CALLED void refuse(long number)
{
	if (number)
		throw number;
}
} // namespace shop

int main(int argc, char **)
{
	shop::cart cart;

	cart.id = 77;
	for (int i = 0; i < 10 * argc; i++) {
		cart.add(i);
		cart.add("tea", i);
		cart.add("jam", i);
		cart += cart;
		shop::weigh<int>(i);
		shop::weigh<long>(i);
		shop::folded(i);
	}
	try {
		shop::refuse(argc - 1);
	} catch (long) {
	}
	return 0;
}
