/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TESTS_WORKLOADS_GATE_H
#define TESTS_WORKLOADS_GATE_H

#include <fcntl.h>
#include <unistd.h>

/* Creates the file @path, and waits until the test removes it. NULL is no gate. */
static inline void pass_gate(const char *path)
{
	if (!path)
		return;
	close(creat(path, 0666));
	while (access(path, F_OK) == 0)
		usleep(2000);
}

#endif
