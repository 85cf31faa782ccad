/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the command and its worker tell each other, over a SOCK_SEQPACKET pair.
 *
 *	worker:  READY, or FAILED
 *	command: STARTED once the workload runs
 *	command: shuts its end down, or dies, to end the recording
 *	worker:  SPARE, if the workload is to run on after the end
 *	worker:  DONE, CANCELLED or FAILED once the file is closed, which may come unasked
 */
#ifndef UTIL_RUN_CHANNEL_H
#define UTIL_RUN_CHANNEL_H

#include <sys/socket.h>

#include "util/base/types.h"

enum message {
	MESSAGE_CLOSED, /* the other end has been shut down */
	MESSAGE_READY,
	MESSAGE_STARTED,
	MESSAGE_SPARE,
	MESSAGE_DONE,
	MESSAGE_CANCELLED, /* it ended without STARTED, and so there is no file */
	MESSAGE_FAILED,	   /* the worker has said why, since it may be the only one left to */
};

/* Returns false if nobody is listening. */
static inline bool channel__send(int fd, enum message message)
{
	return send(fd, &message, sizeof(message), MSG_NOSIGNAL) > 0;
}

static inline enum message channel__receive(int fd)
{
	enum message message = MESSAGE_CLOSED;

	/* ECONNRESET only says that the other end left a message unread. Its own still follow. */
	while (recv(fd, &message, sizeof(message), 0) < 0 &&
	       (errno == EINTR || errno == ECONNRESET))
		;
	return message;
}

#endif
