// SPDX-License-Identifier: GPL-2.0-only
#include "util/base/interrupt.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <time.h>

#define REPEAT_NS (20 * NSEC_PER_MSEC)

static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGIO };

static volatile sig_atomic_t requested;
static timer_t repeater;
static bool has_repeater;
static sigset_t mask_before;

/* A signal interrupts only the current system call, so a timer repeats it for later calls. */
static void on_request(int number __maybe_unused)
{
	const struct itimerspec often = { { 0, REPEAT_NS }, { 0, REPEAT_NS } };
	const int saved = errno;

	if (!requested && has_repeater)
		timer_settime(repeater, 0, &often, NULL);
	requested = true;
	errno = saved;
}

static void on_repeat(int number __maybe_unused)
{
	const int saved = errno;

	kill(0, SIGTERM);
	errno = saved;
}

void interrupt__arm(int socket)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_repeat }, NULL);
	has_repeater = !timer_create(CLOCK_MONOTONIC, NULL, &repeater);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		struct sigaction before = {};

		/* Respect nohup: if SIGHUP is ignored, leave it ignored. */
		sigaction(signals[i], NULL, &before);
		if (signals[i] == SIGHUP && before.sa_handler == SIG_IGN)
			continue;
		sigaction(signals[i], &(struct sigaction){ .sa_handler = on_request }, NULL);
		sigaddset(&set, signals[i]);
	}
	sigprocmask(SIG_UNBLOCK, &set, &mask_before);
	fcntl(socket, F_SETOWN, getpid());
	fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_ASYNC);
	if (poll(&(struct pollfd){ socket, POLLIN, 0 }, 1, 0) > 0)
		on_request(SIGIO);
}

bool interrupt__disarm(int socket)
{
	bool was_requested;

	fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) & ~O_ASYNC);
	if (has_repeater)
		timer_delete(repeater);
	has_repeater = false;
	sigprocmask(SIG_SETMASK, &mask_before, NULL);
	was_requested = requested;
	requested = false;
	return was_requested;
}

bool interrupt__requested(void)
{
	return requested;
}
