/* SPDX-License-Identifier: GPL-2.0-only */
/* Sends standard output through a pager when standard output is a terminal. */
#ifndef BUILTIN_PAGER_H
#define BUILTIN_PAGER_H

#include "util/base/types.h"

/*
 * Starts the pager and returns its pid, or 0 if no pager is used. Standard error is sent through
 * the pager too, if it is a terminal.
 */
pid_t pager__start(void);
/* Closes standard output and standard error, and waits until the user quits the pager. */
void pager__wait(pid_t pager);

#endif
