/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TESTS_WORKLOADS_POINTS_SHARED_H
#define TESTS_WORKLOADS_POINTS_SHARED_H

/* A function that is called as it is written. */
#ifdef __clang__
#define CALLED __attribute__((noinline))
#else
#define CALLED __attribute__((noipa))
#endif

struct hidden;

extern volatile long sink;

void call_other_twin(long number);
struct hidden *make_hidden(long number);

#endif
