/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The messages between the supervisor and the worker, which go over a SOCK_SEQPACKET socket pair.
 *
 *	worker:     READY, or FAILED
 *	supervisor: STARTED, once the workload runs
 *	supervisor: shuts its end of the socket down, or dies, to end the recording
 *	worker:     SPARE, if the workload should keep running after the recording
 *	worker:     DONE, CANCELLED or FAILED, once the file is closed
 *
 * The worker may also send its last message without having been asked to stop.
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
	MESSAGE_CANCELLED, /* the worker ended before STARTED, so there is no file */
	MESSAGE_FAILED,	   /* the worker has printed the error, as the supervisor may be dead */
};

/* Sends @message on @fd. Returns false if the other end is closed. */
static inline bool channel__send(int fd, enum message message)
{
	return send(fd, &message, sizeof(message), MSG_NOSIGNAL) > 0;
}

/* Waits for the next message on @fd. Returns MESSAGE_CLOSED if no more can come. */
static inline enum message channel__receive(int fd)
{
	enum message message = MESSAGE_CLOSED;

	/*
	 * ECONNRESET only means that the peer closed with a message unread. The messages that the
	 * peer sent can still be received.
	 */
	while (recv(fd, &message, sizeof(message), 0) < 0 &&
	       (errno == EINTR || errno == ECONNRESET))
		;
	return message;
}

#endif
