/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lets a signal, or the closing of a socket, interrupt work that may block forever, such as opening
 * a FIFO or waiting for the compiler. The calling process must be a process group leader.
 */
#ifndef UTIL_BASE_INTERRUPT_H
#define UTIL_BASE_INTERRUPT_H

#include <unistd.h>

#include "util/base/types.h"

/*
 * From now on, SIGINT, SIGTERM, SIGHUP, or data or EOF on @socket requests an interrupt. After a
 * request, blocking calls fail with EINTR, and the process group is sent SIGTERM.
 */
void interrupt__arm(int socket);
/* Restores the signal mask from before interrupt__arm(). Returns whether there was a request. */
bool interrupt__disarm(int socket);
bool interrupt__requested(void);

/* Like TEMP_FAILURE_RETRY(), but does not retry once an interrupt has been requested. */
#define RETRY_UNLESS_INTERRUPTED(call)                                                      \
	({                                                                                  \
		ssize_t result_;                                                            \
		while ((result_ = (call)) < 0 && errno == EINTR && !interrupt__requested()) \
			;                                                                   \
		result_;                                                                    \
	})

#endif
