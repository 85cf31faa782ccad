/* SPDX-License-Identifier: GPL-2.0-only */
/* Code to copy into memory as a JIT would, and what it calls. */
#ifndef TESTS_WORKLOADS_JIT_CODE_H
#define TESTS_WORKLOADS_JIT_CODE_H

#include <sys/resource.h>

/* Each sets up a frame, and calls its first argument. */
#ifdef __aarch64__
static const unsigned int code[] = { 0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0 };
#else
static const unsigned char code[] = { 0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3 };
#endif

static __attribute__((noinline)) int inner(void)
{
	return getpriority(PRIO_PROCESS, 0) + 1;
}

static int outer(void)
{
	return inner() + 1;
}

#endif
