/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Lets a signal, or the end of a socket, break off work that may block for good, such as opening a
 * FIFO or waiting for the compiler. A process that uses this must lead its process group.
 */
#ifndef UTIL_BASE_INTERRUPT_H
#define UTIL_BASE_INTERRUPT_H

#include <unistd.h>

#include "util/base/types.h"

/*
 * From now on SIGINT, SIGTERM, SIGHUP or anything on @socket is a request. After one, blocking
 * calls fail with EINTR and the process's children are told to end.
 */
void interrupt__arm(int socket);
/* Blocks those signals again. Returns whether there was a request. */
bool interrupt__disarm(int socket);
bool interrupt__requested(void);

/* As TEMP_FAILURE_RETRY(), unless there is a request. */
#define RETRY_UNLESS_INTERRUPTED(call)                                                      \
	({                                                                                  \
		ssize_t result_;                                                            \
		while ((result_ = (call)) < 0 && errno == EINTR && !interrupt__requested()) \
			;                                                                   \
		result_;                                                                    \
	})

#endif
