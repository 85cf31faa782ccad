/* SPDX-License-Identifier: GPL-2.0-only */
/* Sends standard output through a pager, if it is a terminal. */
#ifndef BUILTIN_PAGER_H
#define BUILTIN_PAGER_H

#include "util/base/types.h"

/* Returns the pager's pid, or 0 if there is none. Messages go through it too. */
pid_t pager__start(void);
/* Waits until the user has left it. */
void pager__wait(pid_t pager);

#endif
