// SPDX-License-Identifier: GPL-2.0-only
// Calls getpriority() from C++: through templates, inlined calls, the C library and a signal
// handler.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <sys/resource.h>
#include <vector>

namespace shop
{
volatile int total;

template <typename T> struct Basket {
	std::vector<T> items;

	__attribute__((always_inline)) void weigh(const T &item)
	{
		total += getpriority(PRIO_PROCESS, 0) + item;
	}

	__attribute__((noinline)) void operator()(int extra)
	{
		std::for_each(items.begin(), items.end(),
			      [&](const T &item) { weigh(item + extra); });
	}
};

int compare(const void *, const void *)
{
	return total += getpriority(PRIO_PROCESS, 0);
}

void on_signal(int)
{
	total += getpriority(PRIO_PROCESS, 0);
}
} // namespace shop

int main(int argc, char **)
{
	shop::Basket<long> basket{ { 1, 2, 3 } };
	std::function<void(int)> call = basket;
	int pair[] = { 1, 2 };

	call(argc);
	qsort(pair, 2, sizeof(*pair), shop::compare);
	signal(SIGUSR1, shop::on_signal);
	return raise(SIGUSR1) + (shop::total == -12345);
}
